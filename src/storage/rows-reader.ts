import type { Heap, Pointer } from '../wasm/heap.js';
import type { Scratch } from '../wasm/scratch.js';
import { type FilteredRowset, filterSpan, rowsInBlock } from './filter-span.js';
import { rowCountOf } from './rowset.js';
import type { StoredRows } from './stored-rows.js';

/** Names stored rows, a chunk's worth at a time. */
export interface RowsReader {
  readonly isDone: boolean;
  /** A bounded step, which gives at least one row or nothing. */
  read(scratch: Scratch, maxRows: number): StoredRows | undefined;
}

/** The live rows of one rowset, or of a span of it. */
export class RowsetReader implements RowsReader {
  private readonly rows: FilteredRowset;

  constructor(
    heap: Heap,
    rowset: Pointer,
    deletes: Pointer = 0,
    private next: number = 0,
    private readonly end: number = rowCountOf(heap, rowset),
  ) {
    this.rows = { rowset, deletes, filters: 0, filterCount: 0 };
  }

  get isDone(): boolean {
    return this.next === this.end;
  }

  read(scratch: Scratch, maxRows: number): StoredRows | undefined {
    const first = this.next;
    this.next += Math.min(maxRows, rowsInBlock(first, this.end));
    const rows = filterSpan(this.rows, first, this.next - first, scratch);
    return rows === 'skipped' ? undefined : rows;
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
