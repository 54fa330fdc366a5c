// A HyperLogLog sketch of a segment's distinct values: for each register, the longest run of zeros among its hashes.

import { hashValues } from '../hash/hash-values';
import { Physical } from '../vector/physical';

/** This many registers give an error of about 7%. */
export const SKETCH_REGISTERS: u32 = 256;

/** The sketch starts zeroed. `hashes` is room for 4 bytes a row. */
export function addToSketch(
  sketch: usize,
  physical: Physical,
  values: usize,
  validity: usize,
  count: u32,
  hashes: usize,
): void {
  hashValues(physical, values, validity, count, 0, hashes);
  let lowest: u32 = u8.MAX_VALUE;
  for (let register: u32 = 0; register < SKETCH_REGISTERS; register++)
    lowest = min<u32>(lowest, load<u8>(sketch + register));
  // Only a hash whose run of zeros covers these bits can raise a register, and soon few do.
  const leading = i32x4.splat(~(u32.MAX_VALUE >> lowest) >> 8);
  for (let first: u32 = 0; first < count; first += 4) {
    if (i32x4.all_true(v128.and(v128.load(hashes + (first << 2)), leading))) continue;
    for (let row = first; row < min(first + 4, count); row++) {
      const hash = load<u32>(hashes + (row << 2));
      const register = sketch + (hash >> 24);
      const rank = clz((hash << 8) | 0x80) + 1;
      if (rank > <u32>load<u8>(register)) store<u8>(register, rank);
    }
  }
}
