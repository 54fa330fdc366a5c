import type { Heap, Pointer } from '../wasm/heap.js';
import type { Scratch } from '../wasm/scratch.js';
import { StoredRows } from '../wasm/stored-rows.js';
import { rowCountOf } from './rowset.js';

/** Names stored rows, a chunk's worth at a time. */
export interface RowsReader {
  readonly isDone: boolean;
  /** A bounded step, which gives at least one row or nothing. */
  read(scratch: Scratch, maxRows: number): StoredRows | undefined;
}

/** Every row of one rowset. */
export class RowsetReader implements RowsReader {
  private next = 0;
  private readonly end: number;

  constructor(
    heap: Heap,
    private readonly rowset: Pointer,
  ) {
    this.end = rowCountOf(heap, rowset);
  }

  get isDone(): boolean {
    return this.next === this.end;
  }

  read(scratch: Scratch, maxRows: number): StoredRows {
    const rows = StoredRows.stretch(this.rowset, this.next, Math.min(maxRows, this.end - this.next), scratch);
    this.next += rows.count;
    return rows;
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
