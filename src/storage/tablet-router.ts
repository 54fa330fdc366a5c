import { physicalOf } from '../types/sql-type.js';
import type { Pointer } from '../wasm/heap.js';
import type { Scratch } from '../wasm/scratch.js';
import { Selection } from '../wasm/selection.js';
import type { FlatVector } from '../wasm/vector.js';

/** Gives each tablet the rows whose partition columns hash to it, in their order, or nothing when there are none. */
export function routeToTablets(
  values: readonly FlatVector[],
  count: number,
  tabletCount: number,
  scratch: Scratch,
): (Selection | undefined)[] {
  const { heap } = scratch;
  const hashes = scratch.allocate(count * 4);
  const ordinals = scratch.allocate(count * 8);
  let seeds: Pointer = 0;
  for (const { type, data, validity } of values) {
    heap.kernels.hashPartitionColumn(physicalOf(type), data, validity, count, seeds, hashes, ordinals);
    seeds = hashes;
  }
  const rows = scratch.allocate(count * 4);
  const ends = scratch.allocate(tabletCount * 4);
  heap.kernels.groupByTablet(hashes, count, tabletCount, rows, ends);
  return Array.from({ length: tabletCount }, (_, tablet) => {
    const start = tablet === 0 ? 0 : heap.get(ends + (tablet - 1) * 4);
    const length = heap.get(ends + tablet * 4) - start;
    return length > 0 ? new Selection(rows + start * 4, length, scratch) : undefined;
  });
}
