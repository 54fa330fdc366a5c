import { MICROSECONDS_PER_DAY } from '../text/moment';
import { intervalAt, microsecondsOf, setInterval } from '../time/interval';
import { isValid } from '../vector/bitmap';

/** Converts times to a finer unit, in place. Gives the first row that is not NULL and overflows, or -1. */
export function multiplyTimes(values: usize, validity: usize, count: u32, factor: i32): i32 {
  const limit = i64.MAX_VALUE / factor;
  for (let row: u32 = 0; row < count; row++) {
    const value = load<i64>(values + (row << 3));
    if ((value > limit || value < -limit) && isValid(validity, row)) return row;
    store<i64>(values + (row << 3), value * factor);
  }
  return -1;
}

/**
 * Cuts nanoseconds to microseconds in place. It rounds towards the past, so that the digits that stay are the same
 * before 1970 too.
 */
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

/** The first row that is not NULL and is no time of day, or -1. */
export function findBadTime(values: usize, validity: usize, count: u32): i32 {
  for (let row: u32 = 0; row < count; row++) {
    if (load<u64>(values + (row << 3)) > <u64>MICROSECONDS_PER_DAY && isValid(validity, row)) return row;
  }
  return -1;
}

/**
 * Writes intervals as Arrow's months, days and nanoseconds. Gives the first row that is not NULL and overflows, or -1.
 */
export function packIntervals(intervals: usize, validity: usize, count: u32, out: usize): i32 {
  const limit = i64.MAX_VALUE / 1000;
  for (let row: u32 = 0; row < count; row++) {
    const microseconds = microsecondsOf(intervalAt(intervals, row));
    if ((microseconds > limit || microseconds < -limit) && isValid(validity, row)) return row;
    store<i64>(out + (row << 4), load<i64>(intervals + (row << 4)));
    store<i64>(out + (row << 4), microseconds * 1000, 8);
  }
  return -1;
}

/**
 * Reads intervals from any of Arrow's three layouts, told by their width: months; days and milliseconds; months, days
 * and nanoseconds. The width 12 is Parquet's: months, days and unsigned milliseconds. Gives the first row that is not
 * NULL and overflows, or -1.
 */
export function unpackIntervals(values: usize, width: u32, validity: usize, count: u32, out: usize): i32 {
  for (let row: u32 = 0; row < count; row++) {
    const value = values + row * width;
    const first = <i64>load<i32>(value);
    const second = <i64>load<i32>(value, 4);
    const interval = intervalAt(out, row);
    let fits: bool;
    if (width === 4) fits = setInterval(interval, first, 0, 0);
    else if (width === 8) fits = setInterval(interval, 0, first, second * 1000);
    else if (width === 12) fits = setInterval(interval, first, second, <i64>load<u32>(value, 8) * 1000);
    else fits = setInterval(interval, first, second, load<i64>(value, 8) / 1000);
    if (!fits && isValid(validity, row)) return row;
  }
  return -1;
}

export function durationsToIntervals(microseconds: usize, count: u32, out: usize): void {
  for (let row: u32 = 0; row < count; row++)
    setInterval(intervalAt(out, row), 0, 0, load<i64>(microseconds + (row << 3)));
}
