// `physical` is that of the values that were summed. `counts` holds how many there were in each group.

import { greatestOf, isOutside, leastOf } from '../scalar/exact-format';
import { divide128, fromI64, low64, make128 } from '../scalar/int128';
import { Physical } from '../vector/physical';
import { carryOf, ExactSum } from './sum';

const TWO_TO_THE_64: f64 = 18446744073709551616.0;

function sumAt(states: usize, stride: u32, row: u32): ExactSum {
  return changetype<ExactSum>(states + row * stride);
}

/** The sum as a 128-bit integer, without its `high` word. */
export function int128Of(sum: ExactSum): v128 {
  return make128(sum.low, sum.middle + (sum.low >> 63));
}

/** Returns the first row that does not fit, or -1. */
export function readBigintSums(states: usize, stride: u32, count: u32, out: usize): i32 {
  for (let row: u32 = 0; row < count; row++) {
    const sum = sumAt(states, stride, row);
    if (sum.middle) return row;
    store<i64>(out + (row << 3), sum.low);
  }
  return -1;
}

/** Returns the first row that a format of 16 bytes does not hold, or -1. */
export function readDecimalSums(
  physical: Physical,
  format: i32,
  states: usize,
  stride: u32,
  count: u32,
  out: usize,
): i32 {
  const least = leastOf(format);
  const greatest = greatestOf(format);
  for (let row: u32 = 0; row < count; row++) {
    const sum = sumAt(states, stride, row);
    if (
      (physical === Physical.I128 && sum.high + carryOf(sum.middle, sum.low >> 63)) ||
      isOutside(int128Of(sum), least, greatest)
    )
      return row;
    v128.store(out + (row << 4), int128Of(sum));
  }
  return -1;
}

function doubleOf(physical: Physical, sum: ExactSum): f64 {
  if (physical === Physical.F64) return load<f64>(changetype<usize>(sum));
  const high = physical === Physical.I128 ? <f64>sum.high : 0;
  return (high * TWO_TO_THE_64 + <f64>sum.middle) * TWO_TO_THE_64 + <f64>sum.low;
}

/** `unit` is the summed value that stands for 1. */
export function readAverages(
  physical: Physical,
  states: usize,
  stride: u32,
  count: u32,
  counts: usize,
  unit: f64,
  out: usize,
): void {
  for (let row: u32 = 0; row < count; row++) {
    const divisor = <f64>load<i64>(counts + (row << 3)) * unit;
    store<f64>(out + (row << 3), doubleOf(physical, sumAt(states, stride, row)) / divisor);
  }
}

/** Rounds as DuckDB does: up from more than a half when positive, and towards zero when negative. */
export function readTimestampAverages(states: usize, stride: u32, count: u32, counts: usize, out: usize): void {
  for (let row: u32 = 0; row < count; row++) {
    const sum = sumAt(states, stride, row);
    const divisor = max<i64>(load<i64>(counts + (row << 3)), 1);
    const quotient = <i64>low64(divide128(int128Of(sum), fromI64(divisor)));
    const remainder = sum.low - quotient * divisor;
    store<i64>(out + (row << 3), quotient + <i64>(remainder > divisor >> 1));
  }
}
