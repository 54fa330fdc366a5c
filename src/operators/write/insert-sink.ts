import { type DriverContext, Operator, type OperatorFactory, type OperatorSpec } from '../../pipeline/operator.js';
import { IndexWriter } from '../../storage/index-writer.js';
import { RowsetReader } from '../../storage/rows-reader.js';
import { MAX_ROWSET_ROWS, type RowsetEntry, rowCountOf } from '../../storage/rowset.js';
import { type RowsetFormat, RowsetWriter } from '../../storage/rowset-writer.js';
import { RunCollector } from '../../storage/run-collector.js';
import { primaryKeyOf, storedColumns, type TableSchema } from '../../storage/schema.js';
import { RUN_ROWS } from '../../storage/sort-keys.js';
import type { Steps } from '../../types/steps.js';
import type { Chunk } from '../../wasm/chunk.js';
import type { Pointer } from '../../wasm/heap.js';
import { checkNotNull, checkPrimaryKey } from './constraints.js';

/** Takes every column of the table, in its order and types. It runs on the calling thread. */
export interface InsertSinkSpec extends OperatorSpec {
  readonly kind: 'insertSink';
  readonly schema: TableSchema;
  /** Its position among the query's tables. A table that the statement creates has none. */
  readonly table?: number;
}

/** Collects sorted runs, and merges them into rowsets with their indexes. Nothing shows before the commit. */
class InsertSink extends Operator {
  override readonly counters = { rowsetsWritten: 0 };
  private readonly format: RowsetFormat;
  private readonly entries: RowsetEntry[];
  private collector?: RunCollector;
  private changes = 0;

  constructor(
    private readonly spec: InsertSinkSpec,
    driver: DriverContext,
  ) {
    super(driver);
    const { schema, table } = spec;
    const key = storedColumns(schema, primaryKeyOf(schema)?.columns ?? []);
    this.format = { types: schema.columns.map(({ type }) => type), key, tryDictionaries: true };
    this.entries = table === undefined ? [] : this.query.data.tables[table].flat();
  }

  override pushChunk(chunk: Chunk): void {
    checkNotNull(this.heap, this.spec.schema, chunk);
    this.collector ??= new RunCollector(this.heap, this.query.arena, this.format);
    this.collector.append(chunk);
    this.changes += chunk.rowCount;
    if (this.collector.isFull) this.work = this.makeRoom(this.collector);
  }

  override setFinishing(): void {
    super.setFinishing();
    this.work = this.finish();
  }

  private *makeRoom(collector: RunCollector): Steps {
    yield* collector.makeRoom();
    if (this.rowsIn(collector.runs) + RUN_ROWS > MAX_ROWSET_ROWS) yield* this.addRowset(collector.runs.splice(0));
  }

  private *finish(): Steps {
    if (this.collector) yield* this.collector.finish();
    if (this.collector?.runs.length) yield* this.addRowset(this.collector.runs);
    this.query.caller.written = { tablets: [this.entries], changes: this.changes };
  }

  private *addRowset(runs: readonly Pointer[]): Steps {
    const { heap, query } = this;
    const { schema } = this.spec;
    const rowCount = this.rowsIn(runs);
    const rowset = runs.length === 1 ? runs[0] : yield* this.merge(runs, rowCount);
    const indexes: Pointer[] = [];
    for (const { columns, isPrimary } of schema.indexes) {
      const writer = new IndexWriter(heap, query.arena, rowset, storedColumns(schema, columns));
      indexes.push(yield* isPrimary ? writer.writePrimary() : writer.writeSecondary());
    }
    const { nextVersion } = query.caller;
    const entry = { rowset, rowCount, indexes, firstVersion: nextVersion, lastVersion: nextVersion };
    if (primaryKeyOf(schema)) yield* checkPrimaryKey(schema, entry, this.entries, this.scratch);
    this.entries.push(entry);
    this.counters.rowsetsWritten++;
  }

  private *merge(runs: readonly Pointer[], rowCount: number): Steps<Pointer> {
    const { heap } = this;
    const inputs = runs.map((rowset) => ({ rowset, reader: new RowsetReader(heap, rowset) }));
    const merged = yield* new RowsetWriter(heap, this.query.arena, this.format).merge(inputs, rowCount);
    for (const run of runs) heap.free(run);
    return merged;
  }

  private rowsIn(runs: readonly Pointer[]): number {
    return runs.reduce((rows, run) => rows + rowCountOf(this.heap, run), 0);
  }
}

export const insertSinkFactory: OperatorFactory<InsertSinkSpec> = {
  create: (spec, driver) => new InsertSink(spec, driver),
};
