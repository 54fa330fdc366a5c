import { type Column, INTEGER } from '../types/sql-type.js';
import type { ChunkReader, Input, ReadRequest } from '../wasm/chunk-reader.js';
import type { Heap, Pointer } from '../wasm/heap.js';
import { readerOf } from '../wasm/reader-of.js';
import { FlatVector } from '../wasm/vector.js';
import type { RowChanges } from './change-set.js';
import { REF_BYTES } from './row-ref.js';
import { liveRowsIn, type RowsetEntry } from './rowset.js';
import { allStoredColumns, type TableSchema } from './schema.js';
import { LazyVector, StoredRows } from './stored-rows.js';

const SIGN_BYTES = 4;

function lostRowsOf(before: RowsetEntry, after?: RowsetEntry): number {
  return before.liveRows - (after?.liveRows ?? 0);
}

export function changedRowCountOf({ added, deleted }: RowChanges): number {
  return deleted.reduce((rows, { before, after }) => rows + lostRowsOf(before, after), liveRowsIn(added));
}

/**
 * The rows that some commits added to one table and deleted from it, as an input of a plan. Its columns are the table's
 * stored columns, and then a sign: 1 for a row that came, and -1 for one that went. It keeps the rows' refs and their
 * rowsets, and reads no value before a statement scans it.
 */
export class ChangedRows implements Input {
  readonly columns: readonly Column[] = [];
  /** The rowsets that hold the rows, by their addresses. */
  readonly rowsets: Map<Pointer, RowsetEntry> = new Map();
  private rowCount = 0;
  private capacity = 0;
  /** In memory the refs are followed by the signs. */
  private refs: Pointer = 0;

  constructor(
    private readonly heap: Heap,
    readonly schema: TableSchema,
  ) {}

  get estimatedRows(): number {
    return this.rowCount;
  }

  /** Call this while the commit is being announced. */
  add(changes: RowChanges): void {
    this.reserve(changedRowCountOf(changes));
    for (const entry of changes.added) this.list(1, entry);
    for (const { before, after } of changes.deleted) this.list(-1, before, after);
  }

  open({ columns }: ReadRequest): ChunkReader {
    const stored = allStoredColumns(this.schema);
    const { refs, signs, rowCount } = this;
    return readerOf(rowCount, (first, count, scratch) => {
      const rows = StoredRows.fromRefs(refs + first * REF_BYTES, count, scratch);
      const sign = new FlatVector(INTEGER, signs + first * SIGN_BYTES, 0);
      return columns.map((column) => (column < stored.length ? new LazyVector(rows, stored[column]) : sign));
    });
  }

  free(): void {
    const { heap } = this;
    if (heap.isRetired) return;
    for (const rowset of this.rowsets.keys()) heap.kernels.releaseRowset(rowset);
    if (this.refs) heap.free(this.refs);
  }

  private get signs(): Pointer {
    return this.refs + this.capacity * REF_BYTES;
  }

  /** Appends the rows that are live in `entry`, and not in `after`. */
  private list(sign: number, entry: RowsetEntry, after?: RowsetEntry): void {
    const { heap, rowCount } = this;
    const { rowset, deletes } = entry;
    if (!this.rowsets.has(rowset)) heap.kernels.retainRowset(rowset);
    this.rowsets.set(rowset, entry);
    const refs = this.refs + rowCount * REF_BYTES;
    heap.kernels.listLostRows(rowset, entry.rowCount, deletes, after?.deletes ?? 0, !after, refs);
    this.rowCount += lostRowsOf(entry, after);
    const first = this.signs / SIGN_BYTES;
    heap.i32.fill(sign, first + rowCount, first + this.rowCount);
  }

  private reserve(count: number): void {
    const { heap, refs, signs, rowCount } = this;
    if (rowCount + count <= this.capacity) return;
    const capacity = Math.max(rowCount + count, 2 * this.capacity);
    this.refs = heap.allocate(0, capacity * (REF_BYTES + SIGN_BYTES));
    this.capacity = capacity;
    if (!refs) return;
    heap.copy(this.refs, refs, rowCount * REF_BYTES);
    heap.copy(this.signs, signs, rowCount * SIGN_BYTES);
    heap.free(refs);
  }
}
