// A `min`, a `max` and a top-N hold more than their results need, so that the next is at hand when one goes. The depth
// says how much more. It is a power of two, and grows each time that it turns out too small.

export const FIRST_DEPTH = 4;
const DEPTH_GROWTH = 8;
const MAX_DEPTH = 256;

export function deeperThan(depth: number): number {
  return Math.min(depth * DEPTH_GROWTH, MAX_DEPTH);
}

/** Holding a value takes a step for each better one. So only a large group is worth a great depth. */
export function depthForGroup(depth: number, rowCount: number): number {
  return deeperThan(depth) ** 2 <= 16 * rowCount ? deeperThan(depth) : depth;
}

/** How many rows a top-N holds, where its result ends at row `wanted`. */
export function topRowsAt(depth: number, wanted: number): number {
  return wanted + Math.max(wanted, 8 * depth);
}
