import { RowBuffer } from '../../storage/row-buffer.js';
import { type Column, INTEGER, type SqlType } from '../../types/sql-type.js';
import type { Steps } from '../../types/steps.js';
import { Chunk } from '../../wasm/chunk.js';
import type { ChunkReader, ReadRequest } from '../../wasm/chunk-reader.js';
import type { Heap, Pointer } from '../../wasm/heap.js';
import { readerOf } from '../../wasm/reader-of.js';
import { Selection } from '../../wasm/selection.js';
import { FlatVector } from '../../wasm/vector.js';
import { KeyLayout } from '../aggregate/key-layout.js';
import type { Kept, SignedRows } from './kept.js';
import { KeptTable } from './kept-table.js';

/**
 * How many rows of a join's right side have each key. It reads as the keys that a change has given their first row or
 * taken their last, and then the sign that says which.
 */
export class KeptMatches implements Kept {
  readonly columns: readonly Column[] = [];
  isTouched = false;
  private readonly countOffset: number;
  private readonly table: KeptTable;
  private readonly changedKeys: RowBuffer;

  constructor(
    private readonly heap: Heap,
    owner: Pointer,
    private readonly types: readonly SqlType[],
  ) {
    const keys = new KeyLayout(types);
    this.countOffset = keys.bytes;
    this.table = new KeptTable(heap, { keys, stride: keys.bytes + 8 }, owner);
    this.changedKeys = new RowBuffer(heap, owner);
  }

  get estimatedRows(): number {
    return this.changedKeys.rowCount;
  }

  *add(rows: SignedRows): Steps {
    const { kernels } = this.heap;
    const { signs, count, scratch } = rows;
    const keys = rows.columns.slice(0, this.types.length);
    const { groups } = yield* this.table.find(keys, rows);
    if (!signs) return kernels.countRows(groups, this.countOffset, count);
    const [keySigns, indices] = [scratch.allocate(count * 4), scratch.allocate(count * 4)];
    kernels.weighRows(groups, this.countOffset, signs, count, keySigns);
    const changed = new Selection(indices, kernels.listSigned(keySigns, count, indices), scratch);
    if (changed.count === 0) return;
    const columns = [...keys, new FlatVector(INTEGER, keySigns, 0)].map((column) => column.select(changed).flat());
    this.changedKeys.append(new Chunk(columns, changed.count));
  }

  settle(): undefined {
    this.changedKeys.clear();
  }

  open({ columns }: ReadRequest): ChunkReader {
    const { changedKeys } = this;
    return readerOf(changedKeys.rowCount, (first, count, scratch) => {
      const rows = changedKeys.view(scratch).select(Selection.range(first, count, scratch));
      return columns.map((column) => rows.columns[column]);
    });
  }
}
