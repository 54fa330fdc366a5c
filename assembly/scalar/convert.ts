// These kernels can fail. With `orNull` they clear the row's bit in `validity` instead, which must then be there.

import { isValid, putBit } from '../vector/bitmap';
import { roundHalfAway } from './doubles';
import {
  greatestOf,
  isOutside,
  leastOf,
  loadExact,
  loadNarrow,
  magnitudeOf,
  storeExact,
  surelyFits,
  widthOfFormat,
} from './exact-format';
import {
  abs128,
  add128,
  divide128,
  fitsI64,
  fromF64,
  fromI64,
  isNegative128,
  isWithin128,
  isZero128,
  less128,
  low64,
  multiply128,
  powerOfTen128,
  quotientToF64,
  subtract128,
  toF64,
} from './int128';

export enum Rounding {
  HalfAway,
  Floor,
  Ceil,
  Truncate,
}

const MAX_DIGITS: u32 = 38;
const MAX_EXACT_DOUBLE: i64 = 1 << 53;
/** The greatest power of ten that a double holds exactly. */
export const MAX_EXACT_DOUBLE_SCALE: u32 = 22;

/** Deals with a row that does not convert, and tells whether that ends the kernel. */
export function isFatal(validity: usize, row: u32, orNull: bool): bool {
  if (orNull) putBit(validity, row, 0);
  return isValid(validity, row);
}

function divideRounding(value: v128, divisor: v128, rounding: Rounding): v128 {
  const quotient = divide128(value, divisor);
  if (rounding === Rounding.Truncate) return quotient;
  const rest = abs128(subtract128(value, multiply128(quotient, divisor)));
  const isNegative = isNegative128(value);
  const movesAway =
    rounding === Rounding.HalfAway
      ? !less128(rest, subtract128(divisor, rest))
      : !isZero128(rest) && isNegative === (rounding === Rounding.Floor);
  return movesAway ? add128(quotient, fromI64(isNegative ? -1 : 1)) : quotient;
}

/** Returns a bound on the magnitude of the true results. */
function scaleWrapping(values: usize, width: u32, factor: i64, count: u32, out: usize, outWidth: u32): f64 {
  let magnitudes: i64 = 0;
  for (let row: u32 = 0; row < count; row++) {
    const value = loadNarrow(values, width, row);
    magnitudes |= magnitudeOf(value);
    if (outWidth === 8) store<i64>(out + (row << 3), value * factor);
    else storeExact(out, outWidth, row, fromI64(value * factor));
  }
  return (<f64>magnitudes + 1) * <f64>factor;
}

/** Works as `scaleWrapping` does, after it has divided and rounded. The bound is infinite if a value is past 64 bits. */
function roundWrapping(
  values: usize,
  width: u32,
  divisor: i64,
  rounding: Rounding,
  factor: i64,
  count: u32,
  out: usize,
  outWidth: u32,
): f64 {
  // What is added to a magnitude before it is cut decides which way it goes.
  const half = rounding === Rounding.HalfAway ? divisor >> 1 : 0;
  const whenPositive = rounding === Rounding.Ceil ? divisor - 1 : half;
  const whenNegative = rounding === Rounding.Floor ? divisor - 1 : half;
  let magnitudes: u64 = 0;
  let excess: i64 = 0;
  for (let row: u32 = 0; row < count; row++) {
    const value = width === 16 ? load<i64>(values + (row << 4)) : loadNarrow(values, width, row);
    const sign = value >> 63;
    if (width === 16) excess |= load<i64>(values + (row << 4), 8) ^ sign;
    const magnitude = <u64>((value ^ sign) - sign + select<i64>(whenNegative, whenPositive, sign)) / <u64>divisor;
    magnitudes |= magnitude;
    storeExact(out, outWidth, row, fromI64(((<i64>magnitude ^ sign) - sign) * factor));
  }
  return excess ? Infinity : <f64>magnitudes * <f64>factor;
}

/** Converts between two exact formats: it rounds off the last `dropped` digits, then appends `added` zeros. */
export function rescaleExact(
  from: i32,
  to: i32,
  dropped: u32,
  added: u32,
  rounding: Rounding,
  values: usize,
  validity: usize,
  orNull: bool,
  count: u32,
  out: usize,
): i32 {
  const width = widthOfFormat(from);
  const outWidth = widthOfFormat(to);
  const factor = dropped > MAX_DIGITS ? i64x2.splat(0) : powerOfTen128(added);
  const isNarrow = width < 16 && dropped === 0 && fitsI64(factor);
  if (isNarrow && surelyFits(scaleWrapping(values, width, low64(factor), count, out, outWidth), to)) return -1;

  const divisor = powerOfTen128(min(dropped, MAX_DIGITS));
  if (dropped > 0 && dropped <= MAX_DIGITS && fitsI64(divisor) && fitsI64(factor)) {
    const bound = roundWrapping(values, width, low64(divisor), rounding, low64(factor), count, out, outWidth);
    if (surelyFits(bound, to)) return -1;
  }
  const least = leastOf(to);
  const greatest = greatestOf(to);
  for (let row: u32 = 0; row < count; row++) {
    if (!isValid(validity, row)) continue;
    let value = loadExact(values, width, row);
    if (dropped) value = divideRounding(value, divisor, rounding);
    if (added) value = multiply128(value, factor);
    if (isOutside(value, least, greatest) && isFatal(validity, row, orNull)) return row;
    storeExact(out, outWidth, row, value);
  }
  return -1;
}

/** Rounds each integer to `-digits[i]` places before the point. */
export function roundIntegers(
  rounding: Rounding,
  format: i32,
  values: usize,
  digits: usize,
  validity: usize,
  count: u32,
  out: usize,
): i32 {
  const width = widthOfFormat(format);
  const least = leastOf(format);
  const greatest = greatestOf(format);
  for (let row: u32 = 0; row < count; row++) {
    // Rounding off 20 digits leaves nothing of any integer.
    const unit = powerOfTen128(-max(min(load<i32>(digits + (row << 2)), 0), -20));
    const rounded = multiply128(divideRounding(loadExact(values, width, row), unit, rounding), unit);
    if (isOutside(rounded, least, greatest) && isValid(validity, row)) return row;
    storeExact(out, width, row, rounded);
  }
  return -1;
}

/** Gives the nearest doubles, but see `toF64` for 128-bit whole numbers. `unit` is 10 ** scale. */
export function exactToDoubles(format: i32, scale: u32, unit: f64, values: usize, count: u32, out: usize): void {
  const width = widthOfFormat(format);
  let magnitudes: i64 = 0;
  if (width < 16) {
    for (let row: u32 = 0; row < count; row++) {
      const value = loadNarrow(values, width, row);
      magnitudes |= magnitudeOf(value);
      store<f64>(out + (row << 3), scale ? <f64>value / unit : <f64>value);
    }
    if (scale === 0 || magnitudes < MAX_EXACT_DOUBLE) return;
  }
  const divisor = powerOfTen128(scale);
  for (let row: u32 = 0; row < count; row++) {
    const value = loadExact(values, width, row);
    // Dividing doubles rounds only once if both are exact.
    const isExact = scale <= MAX_EXACT_DOUBLE_SCALE && isWithin128(value, fromI64(MAX_EXACT_DOUBLE));
    if (isExact) store<f64>(out + (row << 3), <f64>(<i64>low64(value)) / unit);
    else store<f64>(out + (row << 3), scale ? quotientToF64(value, divisor) : toF64(value));
  }
}

/** Rounds to integers of 4 or 8 bytes. Returns false, with rubbish written, unless every one is less than `limit` from 0. */
function roundSmallDoubles(values: usize, limit: f64, width: u32, count: u32, out: usize): bool {
  // Adding this leaves no bit for a fraction, and the integer in the low bits.
  const shifter = 6755399441055744.0;
  let fits = true;
  for (let row: u32 = 0; row < count; row++) {
    const value = load<f64>(values + (row << 3));
    const rounded = reinterpret<i64>(value + shifter) - reinterpret<i64>(shifter);
    if (!(abs(value) < limit)) fits = false;
    if (width === 4) store<i32>(out + (row << 2), <i32>rounded);
    else store<i64>(out + (row << 3), rounded);
  }
  return fits;
}

/** Halves go to the even integer, but away from zero for a DECIMAL, as in DuckDB. `unit` is 10 ** scale. */
export function doublesToExact(
  format: i32,
  unit: f64,
  values: usize,
  validity: usize,
  orNull: bool,
  count: u32,
  out: usize,
): i32 {
  const width = widthOfFormat(format);
  const least = leastOf(format);
  const greatest = greatestOf(format);
  if (format < 0 && roundSmallDoubles(values, min(<f64>(<i64>low64(greatest)), 2.0 ** 50), width, count, out))
    return -1;
  // The double nearest to a power of ten may lie below it, and is refused all the same.
  const limit = format < 0 ? Infinity : 10.0 ** <f64>format;
  for (let row: u32 = 0; row < count; row++) {
    const value = load<f64>(values + (row << 3));
    const rounded = format < 0 ? nearest(value) : roundHalfAway(value * unit);
    const result = abs(rounded) < <f64>MAX_EXACT_DOUBLE ? fromI64(<i64>rounded) : fromF64(rounded);
    if ((abs(rounded) >= limit || isOutside(result, least, greatest)) && isFatal(validity, row, orNull)) return row;
    storeExact(out, width, row, result);
  }
  return -1;
}
