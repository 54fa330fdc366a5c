// Between Arrow's lists and unpacked ones, which assembly/nested/lists.ts describes.

import { offsetAt } from '../nested/lists';
import { isValid } from '../vector/bitmap';

export function shiftOffsets(offsets: usize, count: u32, distance: u32): void {
  for (let row: u32 = 0; row < count; row++) store<u32>(offsets + (row << 2), offsetAt(offsets, row) + distance);
}

/** Writes where each element lies once every list, even a NULL one, has room for `size`. */
export function fillFixedPlaces(offsets: usize, count: u32, size: u32, out: usize): void {
  for (let row: u32 = 0; row < count; row++) {
    const start = offsetAt(offsets, row);
    const end = offsetAt(offsets, row + 1);
    for (let at = start; at < end; at++) store<u32>(out + (at << 2), row * size + at - start);
  }
}

/**
 * Turns the 64-bit `ends` of lists into their lengths, unless they are that already. A NULL list has none. `span` gets
 * two u32, between which all the elements lie. Returns a row whose elements are not all below `limit`, or -1.
 */
export function measureSpans(
  starts: usize,
  ends: usize,
  areLengths: bool,
  validity: usize,
  count: u32,
  limit: u32,
  lengths: usize,
  span: usize,
): i32 {
  let low = limit;
  let high: u32 = 0;
  for (let row: u32 = 0; row < count; row++) {
    const start = load<u64>(starts + (row << 3));
    const length = isValid(validity, row) ? load<u64>(ends + (row << 3)) - (areLengths ? 0 : start) : 0;
    store<u64>(lengths + (row << 3), length);
    if (!length) continue;
    if (start > limit || length > limit - start) return row;
    low = min(low, <u32>start);
    high = max(high, <u32>(start + length));
  }
  store<u32>(span, min(low, high));
  store<u32>(span, high, 4);
  return -1;
}

/** Writes where each element comes from, counted from `first`. Returns whether any moves. */
export function fillSources(starts: usize, offsets: usize, count: u32, first: u32, out: usize): bool {
  let moves: u32 = 0;
  for (let row: u32 = 0; row < count; row++) {
    const distance = load<u32>(starts + (row << 3)) - first - offsetAt(offsets, row);
    for (let at = offsetAt(offsets, row), end = offsetAt(offsets, row + 1); at < end; at++) {
      store<u32>(out + (at << 2), at + distance);
      moves |= distance;
    }
  }
  return moves !== 0;
}
