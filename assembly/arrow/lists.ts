// Between Arrow's lists and unpacked ones, which assembly/nested/lists.ts describes.

import { offsetAt } from '../nested/lists';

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
