import { isValid } from '../vector/bitmap';

/** To a finer unit, in place. Gives the first row that is not NULL and overflows, or -1. */
export function multiplyTimes(values: usize, validity: usize, count: u32, factor: i32): i32 {
  const limit = i64.MAX_VALUE / factor;
  for (let row: u32 = 0; row < count; row++) {
    const value = load<i64>(values + (row << 3));
    if ((value > limit || value < -limit) && isValid(validity, row)) return row;
    store<i64>(values + (row << 3), value * factor);
  }
  return -1;
}

/** In place, towards the past, so that the digits that stay are the same before 1970 too. */
export function cutNanoseconds(values: usize, count: u32): void {
  for (let row: u32 = 0; row < count; row++) {
    const value = load<i64>(values + (row << 3));
    store<i64>(values + (row << 3), value / 1000 - <i64>(value % 1000 < 0));
  }
}

/** Gives the first row that is not NULL and is not the start of a day that fits 32 bits, or -1. */
export function millisecondsToDays(values: usize, validity: usize, count: u32, out: usize): i32 {
  for (let row: u32 = 0; row < count; row++) {
    const milliseconds = load<i64>(values + (row << 3));
    const days = <i32>(milliseconds / 86400000);
    if (<i64>days * 86400000 !== milliseconds && isValid(validity, row)) return row;
    store<i32>(out + (row << 2), days);
  }
  return -1;
}
