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
  for (let row: u32 = 0; row < count; row++) {
    const hash = load<u32>(hashes + (row << 2));
    const register = sketch + (hash >> 24);
    const rank = clz((hash << 8) | 0x80) + 1;
    if (rank > <u32>load<u8>(register)) store<u8>(register, rank);
  }
}
