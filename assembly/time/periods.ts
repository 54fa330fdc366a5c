// Periods of a fixed length, such as hours or weeks.

import { INTEGER_BIAS } from '../scalar/pairs';
import { putBit } from '../vector/bitmap';
import { INFINITE_TIMESTAMP } from './calendar';

/**
 * This is a moment in 2023. Within 2 ** 51 microseconds of it, or 71 years, doubles are exact enough, and SIMD can
 * divide doubles.
 */
const ANCHOR: i64 = 3 * ((<i64>1) << 49);

/** `divisor` is positive. */
export function floorDivide(dividend: i64, divisor: i64): i64 {
  const quotient = dividend / divisor;
  return quotient - <i64>(quotient * divisor > dividend);
}

/** Writes for each timestamp the number of its period. Period 0 starts at `origin`, which is less than `width`. */
export function numberPeriods(width: i64, origin: i64, timestamps: usize, count: u32, out: usize): void {
  const first = floorDivide(ANCHOR - origin, width);
  const bias = f64x2.splat(INTEGER_BIAS);
  const toBiased = i64x2.sub(bias, i64x2.splat(origin + first * width));
  const fromBiased = i64x2.sub(i64x2.splat(first), bias);
  const widths = f64x2.splat(<f64>width);
  for (let offset: u32 = 0; offset < count << 3; offset += 16) {
    const biased = i64x2.add(v128.load(timestamps + offset), toBiased);
    // A timestamp that is too far changes the bias's exponent.
    if (!v128.any_true(i64x2.shr_u(v128.xor(biased, bias), 52))) {
      const periods = f64x2.floor(f64x2.div(f64x2.sub(biased, bias), widths));
      v128.store(out + offset, i64x2.add(f64x2.add(periods, bias), fromBiased));
      continue;
    }
    for (let at = offset; at < offset + 16; at += 8) {
      const timestamp = load<i64>(timestamps + at);
      const period = floorDivide(timestamp, width);
      store<i64>(out + at, period - <i64>(timestamp - period * width < origin));
    }
  }
}

/** Makes the infinite timestamps NULL, by clearing their bits in `validity`. */
export function dropInfinite(timestamps: usize, validity: usize, count: u32): void {
  for (let row: u32 = 0; row < count; row += 2) {
    const magnitudes = i64x2.abs(v128.load(timestamps + (row << 3)));
    let infinite = i64x2.bitmask(i64x2.eq(magnitudes, i64x2.splat(INFINITE_TIMESTAMP)));
    for (; infinite; infinite &= infinite - 1) putBit(validity, row + ctz(infinite), 0);
  }
}
