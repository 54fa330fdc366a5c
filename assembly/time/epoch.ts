import { isFatal } from '../scalar/convert';
import { low64, powerOfTen128 } from '../scalar/int128';
import { MICROSECONDS_PER_DAY } from '../text/moment';
import { isValid } from '../vector/bitmap';
import { dateOfTimestamp } from './calendar';
import { intervalAt } from './interval';
import { MAX_MAGNITUDE } from './intervals';
import { addMicroseconds, OUT_OF_RANGE } from './shift';

/** The Julian day number of 1 January 1970. */
const JULIAN_EPOCH: i64 = 2_440_588;

/** Converts microseconds to seconds, as DOUBLEs. */
export function microsecondsToSeconds(values: usize, count: u32, out: usize): void {
  for (let row: u32 = 0; row < count; row++) store<f64>(out + (row << 3), <f64>load<i64>(values + (row << 3)) / 1e6);
}

/** Writes the Julian day of each timestamp, as a DOUBLE. */
export function extractJulianDays(timestamps: usize, count: u32, out: usize): void {
  for (let row: u32 = 0; row < count; row++) {
    const timestamp = load<i64>(timestamps + (row << 3));
    const date = dateOfTimestamp(timestamp);
    const fraction = <f64>(timestamp - date * MICROSECONDS_PER_DAY) / <f64>MICROSECONDS_PER_DAY;
    store<f64>(out + (row << 3), <f64>(date + JULIAN_EPOCH) + fraction);
  }
}

/** Writes BIGINTs: microseconds as the nearest number of units of `size` of them. */
export function microsecondsToUnits(size: i32, values: usize, count: u32, out: usize): void {
  for (let row: u32 = 0; row < count; row++) {
    const value = load<i64>(values + (row << 3));
    store<i64>(out + (row << 3), value / size + ((value % size) * 2) / size);
  }
}

/** Writes microseconds. With `hasLongYears`, twelve months are 365.25 days, not 360. */
export function measureIntervals(hasLongYears: bool, intervals: usize, validity: usize, count: u32, out: usize): i32 {
  for (let row: u32 = 0; row < count; row++) {
    const interval = intervalAt(intervals, row);
    const extra = hasLongYears ? <i64>(interval.months / 12) * ((MICROSECONDS_PER_DAY * 21) / 4) : 0;
    if (abs(<f64>interval.length + <f64>extra) > MAX_MAGNITUDE && isValid(validity, row)) return row;
    store<i64>(out + (row << 3), interval.length + extra);
  }
  return -1;
}

/**
 * Makes timestamps from counts of units of `size` microseconds since 1970. Returns the first row that is not NULL and
 * is out of range, or -1.
 */
export function unitsToTimestamps(
  size: i32,
  areDoubles: bool,
  units: usize,
  validity: usize,
  count: u32,
  out: usize,
): i32 {
  for (let row: u32 = 0; row < count; row++) {
    const amount = units + (row << 3);
    const estimate = (areDoubles ? load<f64>(amount) : <f64>load<i64>(amount)) * size;
    const timestamp = addMicroseconds(0, areDoubles ? <i64>nearest(estimate) : load<i64>(amount) * size);
    if ((timestamp === OUT_OF_RANGE || !(abs(estimate) <= MAX_MAGNITUDE)) && isValid(validity, row)) return row;
    store<i64>(out + (row << 3), timestamp);
  }
  return -1;
}

/**
 * Converts timestamps to a unit that has `added` more digits, or fewer, and rounds halves away from 1970. With `orNull`,
 * one that is out of range becomes NULL.
 */
export function rescaleTimestamps(
  added: i32,
  values: usize,
  validity: usize,
  orNull: bool,
  count: u32,
  out: usize,
): i32 {
  const factor = <i64>low64(powerOfTen128(abs(added)));
  const limit = (i64.MAX_VALUE - 1) / factor;
  for (let row: u32 = 0; row < count; row++) {
    let value = load<i64>(values + (row << 3));
    if (abs(value) !== i64.MAX_VALUE) {
      // A coarse timestamp must still convert back, so the very last ones are not rounded up.
      if (added < 0) value = max(min(value / factor + ((value % factor) * 2) / factor, limit), -limit);
      else if ((value > limit || value < -limit) && isFatal(validity, row, orNull)) return row;
      else value *= factor;
    }
    store<i64>(out + (row << 3), value);
  }
  return -1;
}
