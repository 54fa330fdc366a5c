import { MICROSECONDS_PER_DAY } from '../text/moment';
import { isValid } from '../vector/bitmap';
import {
  civilOf,
  dateOfTimestamp,
  dayOf,
  FIRST_TIMESTAMP,
  INFINITE_TIMESTAMP,
  LAST_TIMESTAMP_DATE,
  monthOf,
  startOfMonth,
  yearOf,
} from './calendar';
import { Interval, intervalAt, microsecondsOf } from './interval';

/** Stands for a result that is no TIMESTAMP. */
export const OUT_OF_RANGE: i64 = i64.MIN_VALUE;
/** More than lie between any two timestamps, and few enough for the calendar. */
export const MAX_MONTHS: i64 = 8_000_000;

export function addMicroseconds(timestamp: i64, microseconds: i64): i64 {
  const sum = timestamp + microseconds;
  const wraps = ((sum ^ timestamp) & (sum ^ microseconds)) < 0;
  const isOutside = sum === INFINITE_TIMESTAMP || sum < FIRST_TIMESTAMP;
  return wraps || isOutside || timestamp === OUT_OF_RANGE ? OUT_OF_RANGE : sum;
}

/** Whether the difference of two integers overflowed. */
export function wrapped(left: i64, right: i64, difference: i64): bool {
  return ((left ^ right) & (left ^ difference)) < 0;
}

export function timestampOf(date: i64, time: i64): i64 {
  return abs(date) > LAST_TIMESTAMP_DATE ? OUT_OF_RANGE : addMicroseconds(date * MICROSECONDS_PER_DAY, time);
}

/** A day that the month lacks becomes its last. */
export function addMonths(date: i64, months: i64): i64 {
  const civil = civilOf(date);
  const month = monthOf(civil) + months;
  return min(startOfMonth(yearOf(civil), month) + dayOf(civil), startOfMonth(yearOf(civil), month + 1)) - 1;
}

/** Shifts a timestamp by the interval's months, then by its days, and then by its time. */
export function shift(timestamp: i64, interval: Interval, sign: i64): i64 {
  if (abs(timestamp) === INFINITE_TIMESTAMP) return timestamp;
  const months = interval.months * sign;
  if (months === 0) return addMicroseconds(timestamp, interval.length * sign);
  if (abs(months) > MAX_MONTHS) return OUT_OF_RANGE;
  const date = dateOfTimestamp(timestamp);
  const shifted = timestampOf(addMonths(date, months) + interval.days * sign, timestamp - date * MICROSECONDS_PER_DAY);
  return addMicroseconds(shifted, microsecondsOf(interval) * sign);
}

/** `sign` is 1 to add and -1 to subtract. Returns the first row that is not NULL and is out of range, or -1. */
export function shiftTimestamps(
  timestamps: usize,
  intervals: usize,
  sign: i32,
  validity: usize,
  count: u32,
  out: usize,
): i32 {
  for (let row: u32 = 0; row < count; row++) {
    const shifted = shift(load<i64>(timestamps + (row << 3)), intervalAt(intervals, row), sign);
    if (shifted === OUT_OF_RANGE && isValid(validity, row)) return row;
    store<i64>(out + (row << 3), shifted);
  }
  return -1;
}

/** Round the clock, so only the interval's time counts. */
export function shiftTimes(times: usize, intervals: usize, sign: i32, count: u32, out: usize): void {
  for (let row: u32 = 0; row < count; row++) {
    const sum = load<i64>(times + (row << 3)) + (intervalAt(intervals, row).length % MICROSECONDS_PER_DAY) * sign;
    store<i64>(out + (row << 3), (sum + MICROSECONDS_PER_DAY) % MICROSECONDS_PER_DAY);
  }
}
