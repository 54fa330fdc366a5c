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

/**
 * The greatest rank among the first `count` values, which fill whole vectors. Of doubles it takes only the numbers,
 * and gives 0 if it may have met a NaN.
 */
function bestRankOf<T>(values: usize, count: u32, mask: u64): u64 {
  const flip = mask === maskOf(true) ? -1 : 0;
  const flips = i32x4.splat(flip);
  let best = isFloat<T>() ? i64x2.splat(i64.MIN_VALUE) : v128.xor(v128.load(values), flips);
  let isNumber = i32x4.splat(-1);
  for (let address = values, end = values + count * sizeof<T>(); address < end; address += 16) {
    let lanes = v128.load(address);
    if (isFloat<T>()) {
      isNumber = v128.and(isNumber, f64x2.eq(lanes, lanes));
      lanes = v128.xor(lanes, i64x2.shr_u(i64x2.lt_s(lanes, i64x2.splat(0)), 1));
    }
    lanes = v128.xor(lanes, flips);
    if (sizeof<T>() === 4) best = i32x4.max_s(best, lanes);
    else best = v128.bitselect(lanes, best, i64x2.gt_s(lanes, best));
  }
  if (!i32x4.all_true(isNumber)) return 0;
  if (sizeof<T>() === 8) return max(i64x2.extract_lane(best, 0), i64x2.extract_lane(best, 1)) ^ i64.MIN_VALUE;
  best = i32x4.max_s(best, v128.shuffle<i32>(best, best, 2, 3, 0, 1));
  return <i64>max(i32x4.extract_lane(best, 0), i32x4.extract_lane(best, 1)) ^ i64.MIN_VALUE;
}

function rankNarrow<T>(groups: usize, offset: usize, values: usize, validity: usize, count: u32, mask: u64): void {
  if (!groups) {
    const inVectors = validity ? 0 : count & ~3;
    const bestInVectors = inVectors ? bestRankOf<T>(values, inVectors, mask) : 0;
    let best = max(load<u64>(offset), bestInVectors);
    for (let row: u32 = bestInVectors ? inVectors : 0; row < count; row++) {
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
