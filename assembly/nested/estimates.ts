// HyperLogLog with the improved estimator of Ertl, "New cardinality estimation algorithms for HyperLogLog sketches" (2017).

import { isValid } from '../vector/bitmap';

/** A hash's lowest bits choose its register. DuckDB takes as many, and so has the same estimates. */
const REGISTER_BITS: u32 = 10;
const REGISTERS: u32 = 1 << REGISTER_BITS;
const RANK_BITS: u32 = 64 - REGISTER_BITS;

/** A byte for each register, and then for each rank the number of registers that have it. */
export const ESTIMATE_WORK_BYTES = 2048;

/** Makes up for the share of the registers that are empty, which is below 1. */
function sigma(share: f64): f64 {
  let sum = share;
  for (let weight = 1.0, before = -1.0; sum !== before; weight += weight) {
    share *= share;
    before = sum;
    sum += share * weight;
  }
  return sum;
}

/** Leaves the tallies as zeros. The correction for full registers is left out, since 2 ** 54 values would be needed. */
function estimateOf(tallies: usize): f64 {
  let sum = 0.0;
  let filled: u32 = 0;
  for (let rank = RANK_BITS + 1; rank > 0; rank--) {
    const tally = load<u32>(tallies + (rank << 2));
    store<u32>(tallies + (rank << 2), 0);
    filled += tally;
    sum = (sum + tally) * 0.5;
  }
  if (filled === 0) return 0;
  sum += sigma(<f64>(REGISTERS - filled) / REGISTERS) * REGISTERS;
  return <f64>(REGISTERS * REGISTERS) / (2 * Math.LN2 * sum);
}

/** Estimates the distinct elements of each list from their `hashes`, which are UBIGINTs. `work` starts as zeros. */
export function estimateDistinctElements(
  offsets: usize,
  hashes: usize,
  validity: usize,
  count: u32,
  work: usize,
  out: usize,
): void {
  const tallies = work + REGISTERS;
  for (let row: u32 = 0; row < count; row++) {
    const first = load<u32>(offsets + (row << 2));
    const end = load<u32>(offsets + (row << 2), 4);
    for (let element = first; element < end; element++) {
      const hash = load<u64>(hashes + (element << 4));
      const register = work + (<u32>hash & (REGISTERS - 1));
      const rank = <u32>ctz((hash >> REGISTER_BITS) | ((<u64>1) << RANK_BITS)) + 1;
      const held: u32 = load<u8>(register);
      if (rank <= held || !isValid(validity, element)) continue;
      store<u8>(register, rank);
      store<u32>(tallies + (held << 2), load<u32>(tallies + (held << 2)) - 1);
      store<u32>(tallies + (rank << 2), load<u32>(tallies + (rank << 2)) + 1);
    }
    store<i64>(out + (row << 3), <i64>floor(estimateOf(tallies) + 0.5));
    // Most lists are far shorter than the sketch.
    for (let element = first; element < end; element++)
      store<u8>(work + (load<u32>(hashes + (element << 4)) & (REGISTERS - 1)), 0);
  }
}
