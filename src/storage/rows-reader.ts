import { BLOCK_ROWS } from '../bindings/generated.js';
import type { Heap, Pointer } from '../wasm/heap.js';
import type { Scratch } from '../wasm/scratch.js';
import { SELECTION_SPARE_ROWS, Selection } from '../wasm/selection.js';
import { rowCountOf } from './rowset.js';
import { StoredRows } from './stored-rows.js';

/** How many of the rows from `first` to before `end` lie in the block of the first. */
export function rowsInBlock(first: number, end: number): number {
  return Math.min(end - first, BLOCK_ROWS - (first % BLOCK_ROWS));
}

/** Names stored rows, a chunk's worth at a time. */
export interface RowsReader {
  readonly isDone: boolean;
  /** A bounded step, which gives at least one row or nothing. */
  read(scratch: Scratch, maxRows: number): StoredRows | undefined;
}

/** The live rows of one rowset, or of a span of it. */
export class RowsetReader implements RowsReader {
  constructor(
    heap: Heap,
    private readonly rowset: Pointer,
    private readonly deletes: Pointer = 0,
    private next: number = 0,
    private readonly end: number = rowCountOf(heap, rowset),
  ) {}

  get isDone(): boolean {
    return this.next === this.end;
  }

  read(scratch: Scratch, maxRows: number): StoredRows | undefined {
    const first = this.next;
    const count = Math.min(maxRows, rowsInBlock(first, this.end));
    this.next += count;
    const rows = StoredRows.span(this.rowset, first, count, scratch);
    if (!this.deletes) return rows;
    const live = scratch.allocate((count + SELECTION_SPARE_ROWS) * 4);
    const liveCount = scratch.heap.kernels.filterRows(
      0,
      0,
      this.deletes,
      first,
      count,
      scratch.allocateBitmap(count),
      live,
    );
    if (liveCount === 0) return undefined;
    return liveCount === count ? rows : rows.select(new Selection(live, liveCount, scratch));
  }
}

/** The rows of one reader after another. */
export class ChainedReader implements RowsReader {
  private current = 0;

  constructor(private readonly readers: readonly RowsReader[]) {}

  get isDone(): boolean {
    while (this.readers[this.current]?.isDone) this.current++;
    return this.current === this.readers.length;
  }

  read(scratch: Scratch, maxRows: number): StoredRows | undefined {
    return this.isDone ? undefined : this.readers[this.current].read(scratch, maxRows);
  }
}
