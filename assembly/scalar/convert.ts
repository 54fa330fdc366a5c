// These kernels can fail. With `orNull` they clear the row's bit in `validity` instead, which must then be there.

import { isValid, putBit } from '../vector/bitmap';
import { Rounding, roundHalfAway } from './doubles';
import {
  greatestOf,
  isOutside,
  isUnsigned,
  leastOf,
  loadExact,
  loadNarrow,
  storeExact,
  surelyFits,
  widthOfFormat,
} from './exact-format';
import {
  abs128,
  add128,
  divide128,
  equal128,
  fitsI64,
  fromF64,
  fromI64,
  isNegative128,
  isWithin128,
  isZero128,
  less128,
  low64,
  multiply128,
  overflow128,
  powerOfTen128,
  quotientToF64,
  subtract128,
  toF64,
} from './int128';
import { boundOf, INTEGER_BIAS, loadPair, MAX_SMALL, magnitudeLanes, storePair } from './pairs';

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
  const lacking = subtract128(divisor, rest);
  let movesAway: bool;
  if (rounding === Rounding.Floor || rounding === Rounding.Ceil)
    movesAway = !isZero128(rest) && isNegative === (rounding === Rounding.Floor);
  else if (rounding === Rounding.HalfEven && !(low64(quotient) & 1)) movesAway = less128(lacking, rest);
  else movesAway = !less128(rest, lacking);
  return movesAway ? add128(quotient, fromI64(isNegative ? -1 : 1)) : quotient;
}

/** Returns a bound on the magnitude of the true results. There are at least two rows. */
function scaleWrapping(values: usize, width: u32, factor: i64, count: u32, out: usize, outWidth: u32): f64 {
  const factors = i64x2.splat(factor);
  let magnitudes = i64x2.splat(0);
  for (let next: u32 = 0; next < count; next += 2) {
    const row = min(next, count - 2);
    const pair = inline.always(loadPair(values, width, row));
    magnitudes = v128.or(magnitudes, magnitudeLanes<i64>(pair));
    inline.always(storePair(out, outWidth, row, factor === 1 ? pair : i64x2.mul(pair, factors)));
  }
  return boundOf<i64>(magnitudes) * <f64>factor;
}

/** What is added to the magnitude of a number before it is divided and cut, which decides which way it goes. */
function nudgeOf(rounding: Rounding, divisor: i64, isNegative: bool): i64 {
  if (rounding === Rounding.HalfAway) return divisor >> 1;
  return rounding === (isNegative ? Rounding.Floor : Rounding.Ceil) ? divisor - 1 : 0;
}

/** Works as `roundWrapping` does, but divides two doubles at a time. The bound is infinite unless those were exact. */
function roundSmall(
  values: usize,
  width: u32,
  divisor: i64,
  rounding: Rounding,
  factor: i64,
  count: u32,
  out: usize,
  outWidth: u32,
): f64 {
  const bias = f64x2.splat(INTEGER_BIAS);
  const divisors = f64x2.splat(<f64>divisor);
  const factors = f64x2.splat(<f64>factor);
  const whenPositive = i64x2.add(bias, i64x2.splat(nudgeOf(rounding, divisor, false)));
  const whenNegative = i64x2.sub(bias, i64x2.splat(nudgeOf(rounding, divisor, true)));
  let magnitudes = i64x2.splat(0);
  for (let next: u32 = 0; next < count; next += 2) {
    const row = min(next, count - 2);
    const pair = inline.always(loadPair(values, width, row));
    magnitudes = v128.or(magnitudes, magnitudeLanes<i64>(pair));
    if (v128.any_true(i64x2.shr_u(magnitudes, 52))) return Infinity;
    const nudged = i64x2.add(pair, v128.bitselect(whenNegative, whenPositive, i64x2.lt_s(pair, i64x2.splat(0))));
    const results = f64x2.mul(f64x2.trunc(f64x2.div(f64x2.sub(nudged, bias), divisors)), factors);
    inline.always(storePair(out, outWidth, row, i64x2.sub(f64x2.add(results, bias), bias)));
  }
  const dividends = boundOf<i64>(magnitudes) + <f64>divisor;
  const bound = (dividends / <f64>divisor) * <f64>factor;
  return max(dividends, bound) < MAX_SMALL ? bound : Infinity;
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
  const whenPositive = nudgeOf(rounding, divisor, false);
  const whenNegative = nudgeOf(rounding, divisor, true);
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
  const keepsSign = isUnsigned(from) || !isUnsigned(to);
  const isNarrow = keepsSign && count > 1 && width < 16 && dropped === 0 && fitsI64(factor);
  if (isNarrow && surelyFits(scaleWrapping(values, width, low64(factor), count, out, outWidth), to)) return -1;

  const divisor = powerOfTen128(min(dropped, MAX_DIGITS));
  const isNudged = keepsSign && rounding !== Rounding.HalfEven;
  if (isNudged && dropped > 0 && dropped <= MAX_DIGITS && fitsI64(divisor) && fitsI64(factor)) {
    let bound = Infinity;
    if (count > 1) bound = roundSmall(values, width, low64(divisor), rounding, low64(factor), count, out, outWidth);
    if (!surelyFits(bound, to))
      bound = roundWrapping(values, width, low64(divisor), rounding, low64(factor), count, out, outWidth);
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
    const dropped = <u32>-min(load<i32>(digits + (row << 2)), 0);
    const unit = powerOfTen128(min(dropped, MAX_DIGITS));
    const value = dropped > MAX_DIGITS ? i64x2.splat(0) : loadExact(values, width, row);
    const rounded = multiply128(divideRounding(value, unit, rounding), unit);
    const wraps = dropped > 0 && equal128(rounded, overflow128());
    if ((wraps || isOutside(rounded, least, greatest)) && isValid(validity, row)) return row;
    storeExact(out, width, row, rounded);
  }
  return -1;
}

/** Returns false, with rubbish written, unless every value is small. There are at least two rows. */
function smallToDoubles(values: usize, width: u32, unit: f64, count: u32, out: usize): bool {
  const bias = f64x2.splat(INTEGER_BIAS);
  const units = f64x2.splat(unit);
  let magnitudes = i64x2.splat(0);
  for (let next: u32 = 0; next < count; next += 2) {
    const row = min(next, count - 2);
    const pair = inline.always(loadPair(values, width, row));
    magnitudes = v128.or(magnitudes, magnitudeLanes<i64>(pair));
    const whole = f64x2.sub(i64x2.add(pair, bias), bias);
    v128.store(out + (row << 3), unit === 1 ? whole : f64x2.div(whole, units));
  }
  return boundOf<i64>(magnitudes) <= MAX_SMALL;
}

/** Gives the nearest doubles, but see `toF64` for 128-bit whole numbers. `unit` is 10 ** scale. */
export function exactToDoubles(format: i32, scale: u32, unit: f64, values: usize, count: u32, out: usize): void {
  const width = widthOfFormat(format);
  if (count > 1 && scale <= MAX_EXACT_DOUBLE_SCALE && smallToDoubles(values, width, unit, count, out)) return;
  if (width === 8 && scale === 0) {
    for (let row: u32 = 0; row < count; row++) store<f64>(out + (row << 3), <f64>load<i64>(values + (row << 3)));
    return;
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

/**
 * Rounds as `doublesToExact` does, where a `unit` of 0 stands for an integer type. Returns false, with rubbish written,
 * unless every result is less than `limit` from 0.
 */
function roundSmallDoubles(values: usize, unit: f64, limit: f64, width: u32, count: u32, out: usize): bool {
  const units = f64x2.splat(unit);
  const bias = f64x2.splat(INTEGER_BIAS);
  const limits = f64x2.splat(limit);
  let fits = i64x2.splat(-1);
  for (let next: u32 = 0; next < count; next += 2) {
    const row = min(next, count - 2);
    let pair = v128.load(values + (row << 3));
    if (unit) {
      pair = f64x2.mul(pair, units);
      const whole = f64x2.trunc(pair);
      const fraction = f64x2.sub(pair, whole);
      pair = f64x2.add(whole, f64x2.trunc(f64x2.add(fraction, fraction)));
    }
    fits = v128.and(fits, f64x2.lt(f64x2.abs(pair), limits));
    inline.always(storePair(out, width, row, i64x2.sub(f64x2.add(pair, bias), bias)));
  }
  return i64x2.all_true(fits);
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
  const smallLimit = min(min(toF64(greatest), -toF64(least)), MAX_SMALL / 2);
  if (count > 1 && roundSmallDoubles(values, format < 0 ? 0 : unit, smallLimit, width, count, out)) return -1;
  // The double nearest to a power of ten may lie below it, and is refused all the same.
  const limit = format < 0 ? -toF64(overflow128()) : 10.0 ** <f64>format;
  for (let row: u32 = 0; row < count; row++) {
    const value = load<f64>(values + (row << 3));
    const rounded = format < 0 ? nearest(value) : roundHalfAway(value * unit);
    const result = abs(rounded) < <f64>MAX_EXACT_DOUBLE ? fromI64(<i64>rounded) : fromF64(rounded);
    if ((!(abs(rounded) < limit) || isOutside(result, least, greatest)) && isFatal(validity, row, orNull)) return row;
    storeExact(out, width, row, result);
  }
  return -1;
}
