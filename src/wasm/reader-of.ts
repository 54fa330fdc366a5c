import { Chunk } from './chunk.js';
import type { ChunkReader } from './chunk-reader.js';
import type { Scratch } from './scratch.js';
import type { Vector } from './vector.js';

/** Reads rows that are all at hand. `columnsOf` gives some neighbours among them. */
export function readerOf(
  rowCount: number,
  columnsOf: (first: number, count: number, scratch: Scratch) => Vector[],
): ChunkReader {
  const reader = {
    isReady: true,
    isDone: rowCount === 0,
    next: 0,
    read(scratch: Scratch, maxRows: number): Chunk {
      const first = reader.next;
      const count = Math.min(maxRows, rowCount - first);
      reader.next += count;
      reader.isDone = reader.next === rowCount;
      return new Chunk(columnsOf(first, count, scratch), count);
    },
    close(): void {},
  };
  return reader;
}
