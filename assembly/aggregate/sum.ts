import { isValid, lowBits } from '../vector/bitmap';
import { Physical } from '../vector/physical';
import { stateOf } from './state';

/**
 * low + middle * 2^64 + high * 2^128. Each part is signed, so an ordinary sum of either sign only ever touches `low`.
 * The state ends before `high` unless it sums 128-bit values ("wide"). No number of rows overflows it.
 */
@unmanaged
export class ExactSum {
  low: i64;
  middle: i64;
  high: i64;
}

/** What a signed sum that wrapped owes to the next part: -1, 0 or 1. */
export function carryOf(left: i64, right: i64): i64 {
  const wrapped = left + right;
  return ((left ^ wrapped) & (right ^ wrapped)) < 0 ? (right >> 63) | 1 : 0;
}

export function addNarrow(sum: ExactSum, value: i64): void {
  const low = sum.low;
  const wrapped = low + value;
  sum.low = wrapped;
  if (((low ^ wrapped) & (value ^ wrapped)) < 0) sum.middle += (value >> 63) | 1;
}

function addToMiddle(sum: ExactSum, value: i64): void {
  sum.high += carryOf(sum.middle, value);
  sum.middle += value;
}

export function mergeExactSum(sum: ExactSum, other: ExactSum, isWide: bool): void {
  const carry = carryOf(sum.low, other.low);
  sum.low += other.low;
  if (isWide) {
    addToMiddle(sum, carry);
    addToMiddle(sum, other.middle);
    sum.high += other.high;
  } else sum.middle += other.middle + carry;
}

/** Adds a value of 128 bits, given as its two words. */
export function addWide(sum: ExactSum, low: i64, middle: i64): void {
  // Reading the low word as signed takes 2^64 from it when its top bit is set, which is put back here.
  const carry = carryOf(sum.low, low) - (low >> 63);
  sum.low += low;
  if (middle + carry === 0) return;
  addToMiddle(sum, middle);
  addToMiddle(sum, carry);
}

function sumWide(groups: usize, offset: usize, values: usize, validity: usize, count: u32): void {
  for (let row: u32 = 0; row < count; row++) {
    if (!isValid(validity, row)) continue;
    const sum = changetype<ExactSum>(stateOf(groups, offset, row));
    inline.always(addWide(sum, load<i64>(values + (row << 4)), load<i64>(values + (row << 4), 8)));
  }
}

export function laneSum(lanes: v128): i64 {
  return i64x2.extract_lane(lanes, 0) + i64x2.extract_lane(lanes, 1);
}

/** Adds `low + high * 2^32`. */
export function addHalves(sum: ExactSum, low: i64, high: i64): void {
  const shifted = high << 32;
  addNarrow(sum, low);
  addNarrow(sum, shifted);
  sum.middle += (high >> 32) - (shifted >> 63);
}

/** A wrapping sum and a sum of high halves pin down the total of a chunk, and neither needs a carry. */
function sumUngroupedBigints(sum: ExactSum, values: usize, validity: usize, count: u32): void {
  let wrappedLanes = i64x2.splat(0);
  let highLanes = i64x2.splat(0);
  let row: u32 = 0;
  for (const end: u32 = validity ? 0 : count & ~1; row < end; row += 2) {
    const pair = v128.load(values + (row << 3));
    wrappedLanes = i64x2.add(wrappedLanes, pair);
    highLanes = i64x2.add(highLanes, i64x2.shr_s(pair, 32));
  }
  let wrapped = laneSum(wrappedLanes);
  let highHalves = laneSum(highLanes);
  for (; row < count; row++) {
    const value = load<i64>(values + (row << 3)) & -(<i64>isValid(validity, row));
    wrapped += value;
    highHalves += value >> 32;
  }
  addHalves(sum, wrapped - (highHalves << 32), highHalves);
}

/** Adds four values at a time. The sum of a chunk of them cannot overflow. */
function sumUngroupedIntegers(sum: ExactSum, values: usize, validity: usize, count: u32): void {
  const laneBits = i32x4(1, 2, 4, 8);
  let totals = i64x2.splat(0);
  for (let first: u32 = 0; first < count; first += 32) {
    const valid = (validity ? load<u32>(validity + (first >> 3)) : u32.MAX_VALUE) & <u32>lowBits(count - first);
    let bits = i32x4.splat(valid);
    for (let row = first, end = min(count, first + 32); row < end; row += 4) {
      const lanes = v128.and(v128.load(values + (row << 2)), i32x4.eq(v128.and(bits, laneBits), laneBits));
      totals = i64x2.add(totals, i64x2.add(i64x2.extend_low_i32x4_s(lanes), i64x2.extend_high_i32x4_s(lanes)));
      bits = i32x4.shr_u(bits, 4);
    }
  }
  addNarrow(sum, laneSum(totals));
}

/** Adds the value at `value` to the state in the record whose address is at `group`. */
function addRow<T>(group: usize, offset: usize, value: usize): void {
  const state = load<usize>(group) + offset;
  if (isFloat<T>()) store<f64>(state, load<f64>(state) + load<f64>(value));
  else inline.always(addNarrow(changetype<ExactSum>(state), <i64>load<T>(value)));
}

function sumGrouped<T>(groups: usize, offset: usize, values: usize, validity: usize, count: u32): void {
  if (!validity) {
    let value = values;
    for (let group = groups, end = groups + (count << 2); group < end; group += 4, value += sizeof<T>())
      inline.always(addRow<T>(group, offset, value));
    return;
  }
  for (let first: u32 = 0; first < count; first += 64) {
    for (let valid = load<u64>(validity + (first >> 3)) & lowBits(count - first); valid; valid &= valid - 1) {
      const row = first + <u32>ctz(valid);
      inline.always(addRow<T>(groups + (row << 2), offset, values + row * sizeof<T>()));
    }
  }
}

/** Adds in the order of the rows, so that the size of chunks does not change the rounding. */
function sumUngroupedDoubles(state: usize, values: usize, validity: usize, count: u32): void {
  let total = load<f64>(state);
  for (let first: u32 = 0; first < count; first += 64) {
    const present = validity ? load<u64>(validity + (first >> 3)) : u64.MAX_VALUE;
    for (let valid = present & lowBits(count - first); valid; valid &= valid - 1)
      total += load<f64>(values + ((first + <u32>ctz(valid)) << 3));
  }
  store<f64>(state, total);
}

/** The state is a double for doubles, and an `ExactSum` otherwise. */
export function sumValues(
  groups: usize,
  offset: usize,
  physical: Physical,
  values: usize,
  validity: usize,
  count: u32,
): void {
  if (physical === Physical.I128) sumWide(groups, offset, values, validity, count);
  else if (groups) {
    if (physical === Physical.I32) sumGrouped<i32>(groups, offset, values, validity, count);
    else if (physical === Physical.I64) sumGrouped<i64>(groups, offset, values, validity, count);
    else sumGrouped<f64>(groups, offset, values, validity, count);
  } else if (physical === Physical.I32) sumUngroupedIntegers(changetype<ExactSum>(offset), values, validity, count);
  else if (physical === Physical.I64) sumUngroupedBigints(changetype<ExactSum>(offset), values, validity, count);
  else sumUngroupedDoubles(offset, values, validity, count);
}
