import { SORT_COUNTER_BYTES } from '../bindings/generated.js';
import type { Pointer } from '../wasm/heap.js';
import type { Scratch } from '../wasm/scratch.js';
import { PACKED_KEY_BYTES, WIDE_KEY_BYTES } from './key-codec.js';

/** The most rows sorted in one step: a few milliseconds, within the second-level cache. More are merged. */
export const RUN_ROWS = 2 ** 16;

/** Sorts the keys in place, stably, and returns the position that each had before. */
export function sortKeys(scratch: Scratch, isWide: boolean, keys: Pointer, count: number): Pointer {
  const order = scratch.allocate(count * 4);
  const spare = scratch.allocate(count * ((isWide ? WIDE_KEY_BYTES : PACKED_KEY_BYTES) + 4) + SORT_COUNTER_BYTES);
  scratch.heap.kernels.sortKeys(isWide, keys, count, order, spare);
  return order;
}
