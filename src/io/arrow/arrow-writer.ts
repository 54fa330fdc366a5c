import type { RecordBatch, Schema, Table } from 'apache-arrow';
import type { Column } from '../../types/sql-type.js';
import type { Chunk } from '../../wasm/chunk.js';
import type { Heap } from '../../wasm/heap.js';
import type { Scratch } from '../../wasm/scratch.js';
import { arrowSchemaOf } from './arrow-schema.js';
import { ColumnWriter } from './column-writer.js';
import type { ArrowModule } from './load-arrow.js';

/** Enough rows that a batch's own cost is lost among them, and few enough that growing its buffers is cheap. */
export const FULL_BATCH_ROWS = 65_536;
/**
 * A batch ends when one of its columns has this many bytes. It leaves room for another chunk below the 2 GiB that
 * Arrow's offsets reach.
 */
const FULL_BATCH_BYTES = 2 ** 28;

/** Joins chunks into Arrow batches, which own their memory. */
export class ArrowWriter {
  private readonly schema: Schema;
  private readonly writers: readonly ColumnWriter[];
  private readonly fullBatches: RecordBatch[] = [];
  private openRows = 0;

  constructor(
    private readonly arrow: ArrowModule,
    heap: Heap,
    columns: readonly Column[],
  ) {
    this.schema = arrowSchemaOf(arrow, columns);
    this.writers = columns.map((column) => new ColumnWriter(heap, column));
  }

  /** Appended, and not yet taken. */
  get bufferedRows(): number {
    return this.fullBatches.reduce((rows, batch) => rows + batch.numRows, this.openRows);
  }

  append(chunk: Chunk, scratch: Scratch): void {
    const { writers } = this;
    if (chunk.rowCount === 0) return;
    if (this.openRows >= FULL_BATCH_ROWS || writers.some((writer) => writer.valueBytes >= FULL_BATCH_BYTES)) {
      this.fullBatches.push(this.closeBatch());
    }
    for (let index = 0; index < writers.length; index++) {
      writers[index].append(chunk.columns[index].flat(), chunk.rowCount, scratch);
    }
    this.openRows += chunk.rowCount;
  }

  /** The buffered rows. If a chunk was appended to a batch that was already full, some stay for the next call. */
  takeBatch(): RecordBatch {
    return this.fullBatches.shift() ?? this.closeBatch();
  }

  /** The last batch is there even without rows, since a table with no batch loses its schema in IPC. */
  finish(): Table {
    return new this.arrow.Table(this.schema, [...this.fullBatches.splice(0), this.closeBatch()]);
  }

  private closeBatch(): RecordBatch {
    const { arrow, schema } = this;
    const children = this.writers.map((writer, index) => writer.take(arrow, schema.fields[index].type));
    const data = arrow.makeData({ type: new arrow.Struct(schema.fields), length: this.openRows, children });
    this.openRows = 0;
    // The constructor merges its schema's fields by name, which is slow, and mixes up those that share one.
    return Object.assign(new arrow.RecordBatch(new arrow.Schema(), data), { schema, data });
  }
}
