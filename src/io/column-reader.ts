import { Chunk, MAX_CHUNK_ROWS } from '../wasm/chunk.js';
import type { ChunkReader } from '../wasm/chunk-reader.js';
import type { Scratch } from '../wasm/scratch.js';
import type { ColumnCursor } from './data-column.js';

/** Reads columns side by side, though each may be cut into pieces of its own. */
export class ColumnReader implements ChunkReader {
  /** `onRead` hears how many rows are left after each chunk. */
  constructor(
    private readonly cursors: readonly ColumnCursor[],
    private rowsLeft: number,
    private readonly onRead?: (rowsLeft: number) => void,
  ) {}

  get isDone(): boolean {
    return this.rowsLeft === 0;
  }

  get isReady(): boolean {
    return this.cursors.every(({ isReady }) => isReady !== false);
  }

  read(scratch: Scratch, maxRows: number): Chunk | undefined {
    let count = Math.min(maxRows, MAX_CHUNK_ROWS, this.rowsLeft);
    for (const cursor of this.cursors) count &&= Math.min(count, cursor.prepare());
    if (count === 0) return undefined;
    const vectors = this.cursors.map((cursor) => cursor.read(count, scratch));
    this.rowsLeft -= count;
    this.onRead?.(this.rowsLeft);
    return new Chunk(vectors, count);
  }

  close(): void {
    this.rowsLeft = 0;
    for (const cursor of this.cursors) cursor.close?.();
  }
}
