// A morsel goes from the feeder to its driver as a list of doubles. A file of small row groups or of many columns has
// so many column chunks that JSON would take as long as decoding them.

import { CODECS } from '../../io/compression/codecs.js';
import type { ChunkPlan, Range } from '../../io/parquet/chunk-plan.js';
import type { Heap, Pointer } from '../../wasm/heap.js';

/** How a row group is read. */
export interface Morsel {
  /** The address of its `SharedFile`. */
  readonly file: Pointer;
  readonly rowCount: number;
  /** Chunks of long values have few rows. */
  readonly maxChunkRows: number;
  /** How much of each column chunk is held at a time. */
  readonly windowBytes: number;
  /** The rows that may pass. */
  readonly rows: readonly Range[];
  /** For each of the scan's columns, how its leaves are read. It has none if the file lacks it. */
  readonly chunks: readonly (readonly ChunkPlan[])[];
}

const CODEC_NAMES = Object.keys(CODECS);

/** Each list follows its length. */
export function writeMorsel(heap: Heap, owner: Pointer, morsel: Morsel): Pointer {
  const numbers = [morsel.file, morsel.rowCount, morsel.maxChunkRows, morsel.windowBytes];
  function putList<Item>(items: readonly Item[], put: (item: Item) => unknown): void {
    numbers.push(items.length);
    for (const item of items) put(item);
  }
  const putRange = ({ start, end }: Range): number => numbers.push(start, end);
  function putChunk(chunk: ChunkPlan): void {
    numbers.push(CODEC_NAMES.indexOf(chunk.codec), chunk.entryCount, chunk.expandedBytes, chunk.dataStart);
    putList(chunk.ranges, putRange);
    putList(chunk.jumps, ({ start, end, firstRow }) => numbers.push(start, end, firstRow));
    putList(chunk.windows, ({ start, end, block }) => numbers.push(start, end, block));
  }
  putList(morsel.rows, putRange);
  putList(morsel.chunks, (leaves) => putList(leaves, putChunk));
  const block = heap.allocate(owner, numbers.length * 8);
  heap.f64.set(numbers, block >>> 3);
  return block;
}

export function readMorsel({ f64 }: Heap, block: Pointer): Morsel {
  let position = block >>> 3;
  // Rounding changes none of the numbers, but gives V8's small integers, for which the cursors have been compiled.
  const next = (): number => Math.trunc(f64[position++]);
  function nextList<Item>(nextItem: () => Item): Item[] {
    const items: Item[] = [];
    for (let left = next(); left > 0; left--) items.push(nextItem());
    return items;
  }
  const nextRange = (): Range => ({ start: next(), end: next() });
  const nextChunk = (): ChunkPlan => ({
    codec: CODEC_NAMES[next()],
    entryCount: next(),
    expandedBytes: next(),
    dataStart: next(),
    ranges: nextList(nextRange),
    jumps: nextList(() => ({ start: next(), end: next(), firstRow: next() })),
    windows: nextList(() => ({ start: next(), end: next(), block: next() })),
  });
  return {
    file: next(),
    rowCount: next(),
    maxChunkRows: next(),
    windowBytes: next(),
    rows: nextList(nextRange),
    chunks: nextList(() => nextList(nextChunk)),
  };
}
