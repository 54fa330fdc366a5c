// Every finite double is a whole multiple of 2^-1074. So a sum of them is a long integer, from which a value can be taken
// again without a trace. It is rounded only when it is read.

import { stateOf } from '../aggregate/state';
import { isValid } from '../vector/bitmap';
import { Pool, takeFrom } from './pool';
import { signAt } from './signs';

/** Digit i is an `i64` that counts 2^(32 * i - 1074). Only the digits that values have reached are held. */
@unmanaged
export class ExactDoubleSum {
  digits: usize;
  firstDigit: u32;
  digitCount: u32;
  nans: i32;
  positiveInfinities: i32;
  negativeInfinities: i32;
}

/** Digits do not carry, so one holds this many values. */
export const MAX_EXACTLY_SUMMED_ROWS: u32 = 0x7fffffff;
/** Room for all the digits that there are, and for their carries. */
export const EXACT_DOUBLE_WORK_BYTES: u32 = 512;

const DIGITS_PER_VALUE: u32 = 3;
const DIGIT_MASK: i64 = 0xffffffff;

/** Makes room for a value that starts at this digit. Returns false if the pool has no room. */
function widen(pool: Pool, sum: ExactDoubleSum, digit: u32): bool {
  if (!sum.digitCount) sum.firstDigit = digit;
  const first = min(sum.firstDigit, digit);
  const count = max(sum.firstDigit + sum.digitCount, digit + DIGITS_PER_VALUE) - first;
  const digits = takeFrom(pool, count << 3);
  if (!digits) return false;
  memory.copy(digits + ((sum.firstDigit - first) << 3), sum.digits, sum.digitCount << 3);
  sum.digits = digits;
  sum.firstDigit = first;
  sum.digitCount = count;
  return true;
}

/** Starts at row `first`. Returns `count`, or the row for which the pool had no room. */
export function sumDoublesExactly(
  pool: Pool,
  groups: usize,
  offset: usize,
  values: usize,
  validity: usize,
  signs: usize,
  first: u32,
  count: u32,
): u32 {
  for (let row = first; row < count; row++) {
    const bits = load<i64>(values + (row << 3));
    if (!inline.always(isValid(validity, row)) || !(bits << 1)) continue;
    const sum = changetype<ExactDoubleSum>(inline.always(stateOf(groups, offset, row)));
    const sign = inline.always(signAt(signs, row));
    const exponent = <u32>(bits >> 52) & 0x7ff;
    if (exponent === 0x7ff) {
      if (bits << 12) sum.nans += <i32>sign;
      else if (bits < 0) sum.negativeInfinities += <i32>sign;
      else sum.positiveInfinities += <i32>sign;
      continue;
    }
    const isNormal = <u32>(exponent !== 0);
    const mantissa = (((<u64>bits) << 12) >> 12) | ((<u64>isNormal) << 52);
    const position = exponent - isNormal;
    const digit = position >> 5;
    const fits = digit >= sum.firstDigit && digit + DIGITS_PER_VALUE <= sum.firstDigit + sum.digitCount;
    if (!fits && !widen(pool, sum, digit)) return row;
    const address = sum.digits + ((digit - sum.firstDigit) << 3);
    const factor = sign * ((bits >> 63) | 1);
    const upper = <i64>(mantissa >> (32 - (position & 31)));
    store<i64>(address, load<i64>(address) + factor * (<i64>(mantissa << (position & 31)) & DIGIT_MASK));
    store<i64>(address, load<i64>(address, 8) + factor * (upper & DIGIT_MASK), 8);
    store<i64>(address, load<i64>(address, 16) + factor * (upper >> 32), 16);
  }
  return count;
}

/** Writes the digits of the sum times `factor` as `u32`s, with one more for the carry. Returns false if that is negative. */
function carryDigits(sum: ExactDoubleSum, factor: i64, out: usize): bool {
  let carry: i64 = 0;
  for (let index: u32 = 0; index < sum.digitCount; index++) {
    carry += factor * load<i64>(sum.digits + (index << 3));
    store<u32>(out + (index << 2), <u32>carry);
    carry >>= 32;
  }
  store<u32>(out + (sum.digitCount << 2), <u32>carry);
  return carry >= 0;
}

/** The nearest double, with ties going to the even one. */
function rounded(sum: ExactDoubleSum, work: usize): f64 {
  // Two zeros below the lowest digit let any three neighbours be read.
  const digits = work + 8;
  store<u64>(work, 0);
  const isPositive = carryDigits(sum, 1, digits);
  if (!isPositive) carryDigits(sum, -1, digits);
  let top = <i32>sum.digitCount;
  while (top >= 0 && !load<u32>(digits + (top << 2))) top--;
  if (top < 0) return 0;
  const shift = clz(load<u32>(digits + (top << 2)));
  const third = (<u64>load<u32>(work + (top << 2))) << shift;
  let lower = <u32>third;
  for (let index = 0; index < top; index++) lower |= load<u32>(work + (index << 2));
  // The last bit lies far below those that are kept, and only says that the rest is not zero.
  const leading = (load<u64>(work + (top << 2), 4) << shift) | (third >> 32) | <u64>(lower !== 0);
  const magnitude = NativeMath.scalbn(<f64>leading, ((<i32>sum.firstDigit + top - 1) << 5) - <i32>shift - 1074);
  return isPositive ? magnitude : -magnitude;
}

export function readExactDoubles(states: usize, stride: u32, count: u32, work: usize, out: usize): void {
  for (let row: u32 = 0; row < count; row++) {
    const sum = changetype<ExactDoubleSum>(states + row * stride);
    let special: f64 = sum.nans ? NaN : 0;
    if (sum.positiveInfinities) special += Infinity;
    if (sum.negativeInfinities) special -= Infinity;
    store<f64>(out + (row << 3), special === 0 ? rounded(sum, work) : special);
  }
}
