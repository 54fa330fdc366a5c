// The state of min or max over numbers is the greatest rank so far. A rank is an unsigned number that grows with the
// value for max and falls with it for min, so one loop serves both, and zero is the state of no rows.

import { isValid } from '../vector/bitmap';
import { Physical } from '../vector/physical';
import { stateOf } from './state';

/** Turns a signed word into a rank, or back, by exclusive or. */
function maskOf(isMin: bool): u64 {
  return isMin ? i64.MAX_VALUE : i64.MIN_VALUE;
}

/** The same for the unsigned low word of a 128-bit value. */
function lowMaskOf(isMin: bool): u64 {
  return isMin ? u64.MAX_VALUE : 0;
}

/** Turns the bits of a double into an integer in the same order, or back. */
export function flipNegative(bits: i64): i64 {
  return bits ^ ((bits >> 63) >>> 1);
}

export function wordOf<T>(values: usize, row: u32): u64 {
  if (isInteger<T>()) return <i64>load<T>(values + row * sizeof<T>());
  const value = load<f64>(values + (row << 3));
  return flipNegative(reinterpret<i64>(isNaN(value) ? NaN : value));
}

export function raiseRank(state: usize, rank: u64): void {
  store<u64>(state, max(load<u64>(state), rank));
}

export function raiseWideRank(state: usize, low: u64, high: u64): void {
  if (high === load<u64>(state, 8) ? low <= load<u64>(state) : high < load<u64>(state, 8)) return;
  store<u64>(state, low);
  store<u64>(state, high, 8);
}

function rankNarrow<T>(groups: usize, offset: usize, values: usize, validity: usize, count: u32, mask: u64): void {
  if (!groups) {
    let best = load<u64>(offset);
    for (let row: u32 = 0; row < count; row++) {
      const rank = inline.always(wordOf<T>(values, row)) ^ mask;
      if (rank > best && isValid(validity, row)) best = rank;
    }
    store<u64>(offset, best);
    return;
  }
  for (let row: u32 = 0; row < count; row++) {
    const rank = inline.always(wordOf<T>(values, row)) ^ mask;
    const state = load<usize>(groups + (row << 2)) + offset;
    if (rank > load<u64>(state) && isValid(validity, row)) store<u64>(state, rank);
  }
}

function rankWide(groups: usize, offset: usize, values: usize, validity: usize, count: u32, isMin: bool): void {
  for (let row: u32 = 0; row < count; row++) {
    if (!isValid(validity, row)) continue;
    const low = load<u64>(values + (row << 4)) ^ lowMaskOf(isMin);
    const high = load<u64>(values + (row << 4), 8) ^ maskOf(isMin);
    inline.always(raiseWideRank(stateOf(groups, offset, row), low, high));
  }
}

export function rankValues(
  groups: usize,
  offset: usize,
  physical: Physical,
  values: usize,
  validity: usize,
  count: u32,
  isMin: bool,
): void {
  if (physical === Physical.I32) rankNarrow<i32>(groups, offset, values, validity, count, maskOf(isMin));
  else if (physical === Physical.I64) rankNarrow<i64>(groups, offset, values, validity, count, maskOf(isMin));
  else if (physical === Physical.F64) rankNarrow<f64>(groups, offset, values, validity, count, maskOf(isMin));
  else rankWide(groups, offset, values, validity, count, isMin);
}

export function readRanks(physical: Physical, states: usize, stride: u32, count: u32, isMin: bool, out: usize): void {
  for (let row: u32 = 0; row < count; row++) {
    const state = states + row * stride;
    const word = load<u64>(state) ^ maskOf(isMin);
    if (physical === Physical.I32) store<u32>(out + (row << 2), <u32>word);
    else if (physical === Physical.I64) store<u64>(out + (row << 3), word);
    else if (physical === Physical.F64) store<u64>(out + (row << 3), flipNegative(word));
    else {
      store<u64>(out + (row << 4), load<u64>(state) ^ lowMaskOf(isMin));
      store<u64>(out + (row << 4), load<u64>(state, 8) ^ maskOf(isMin), 8);
    }
  }
}
