// The aggregate `list` keeps a tag of 32 bits after each value: twice its morsel, plus 1 unless it is NULL.

import { isValid, putBit } from '../vector/bitmap';

export function writeTags(morsel: u32, validity: usize, count: u32, tags: usize, stride: u32): void {
  for (let row: u32 = 0; row < count; row++)
    store<u32>(tags + row * stride, (morsel << 1) | <u32>isValid(validity, row));
}

/** Writes an INTEGER and a bit for each tag. Returns whether any morsel is not 0. */
export function readTags(tags: usize, stride: u32, count: u32, morsels: usize, validity: usize): bool {
  let all: u32 = 0;
  for (let row: u32 = 0; row < count; row++) {
    const tag = load<u32>(tags + row * stride);
    store<u32>(morsels + (row << 2), tag >> 1);
    if (!(tag & 1)) putBit(validity, row, 0);
    all |= tag;
  }
  return all > 1;
}
