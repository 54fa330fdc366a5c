// Integers and decimals share their kernels, which know a type by its format: a DECIMAL's precision, or minus an
// integer's number of bits with its sign. An unsigned integer is held with a sign that is never set, so its number is
// odd. A kernel first runs a fast pass that wraps, and ORs its operands' magnitudes. Only where those leave room for an
// overflow does it go over the rows again, in 128 bits.

import { fromI64, less128, low64, negate128, powerOfTen128, shiftLeft128, subtract128 } from './int128';

export function widthOfFormat(format: i32): u32 {
  if (format < 0) return format < -64 ? 16 : format < -32 ? 8 : 4;
  return format <= 18 ? 8 : 16;
}

export function isUnsigned(format: i32): bool {
  return format < 0 && (format & 1) === 1;
}

export function greatestOf(format: i32): v128 {
  return subtract128(format < 0 ? shiftLeft128(i64x2(1, 0), -format - 1) : powerOfTen128(format), i64x2(1, 0));
}

export function leastOf(format: i32): v128 {
  if (isUnsigned(format)) return i64x2.splat(0);
  return format < 0 ? v128.not(greatestOf(format)) : negate128(greatestOf(format));
}

export function isOutside(value: v128, least: v128, greatest: v128): bool {
  return less128(value, least) || less128(greatest, value);
}

/** The result is at least |value| - 1, and never negative. */
export function magnitudeOf(value: i64): i64 {
  return value ^ (value >> 63);
}

/** Whether a fast pass was right, given an upper bound on the magnitude of its results. It knows nothing of signs. */
export function surelyFits(bound: f64, format: i32): bool {
  const greatest = widthOfFormat(format) === 16 ? i64.MAX_VALUE : <i64>low64(greatestOf(format));
  // The margin covers the rounding of both doubles.
  return bound * 1.000001 < <f64>greatest;
}

/** Reads a value whose width is 4 or 8 bytes. */
export function loadNarrow(values: usize, width: u32, row: u32): i64 {
  return width === 8 ? load<i64>(values + (row << 3)) : <i64>load<i32>(values + (row << 2));
}

export function loadExact(values: usize, width: u32, row: u32): v128 {
  return width === 16 ? v128.load(values + (row << 4)) : fromI64(loadNarrow(values, width, row));
}

export function storeExact(values: usize, width: u32, row: u32, value: v128): void {
  if (width === 16) v128.store(values + (row << 4), value);
  else if (width === 8) v128.store64_lane(values + (row << 3), value, 0);
  else v128.store32_lane(values + (row << 2), value, 0);
}
