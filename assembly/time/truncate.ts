// Each kernel leaves infinities as they are, and returns the first row that is not NULL and has no result, or -1.

import { MICROSECONDS_PER_DAY } from '../text/moment';
import { isValid } from '../vector/bitmap';
import {
  civilOf,
  dateOfTimestamp,
  FIRST_TIMESTAMP,
  INFINITE_TIMESTAMP,
  monthNumberOf,
  monthOf,
  startOfMonth,
  thursdayOf,
  weekdayOf,
  yearOf,
} from './calendar';
import { Interval, IntervalField, intervalAt, microsecondsOf } from './interval';
import { floorDivide, numberPeriods } from './periods';
import { addMicroseconds, MAX_MONTHS, OUT_OF_RANGE, timestampOf, wrapped } from './shift';

/** In place of a number of months. */
export const ISO_YEAR: u32 = 0;

const FIRST_MONDAY: i64 = 4 * MICROSECONDS_PER_DAY;
/** The first Monday of 2000. */
const DEFAULT_ORIGIN: i64 = 10_959 * MICROSECONDS_PER_DAY;

/** The number of the date's month, quarter, year and so on. Years are rounded towards 0, as in DuckDB. */
export function calendarPeriodOf(date: i64, months: u32): i64 {
  if (months === ISO_YEAR) return yearOf(civilOf(thursdayOf(date)));
  const civil = inline.always(civilOf(date));
  if (months >= 12) return <i32>yearOf(civil) / <i32>(months / 12);
  return yearOf(civil) * (12 / months) + <u32>(monthOf(civil) - 1) / months;
}

function startOfCalendarPeriod(date: i64, months: u32): i64 {
  const period = calendarPeriodOf(date, months);
  if (months !== ISO_YEAR) return startOfMonth(0, period * months + 1);
  const fourthOfJanuary = startOfMonth(period, 1) + 3;
  return fourthOfJanuary - weekdayOf(fourthOfJanuary);
}

/** To the start of a unit that is `size` of the field. */
export function truncateTimestamps(
  field: IntervalField,
  size: u32,
  timestamps: usize,
  validity: usize,
  count: u32,
  out: usize,
): i32 {
  const isCalendar = field === IntervalField.Months;
  const width: i64 = field === IntervalField.Microseconds ? size : MICROSECONDS_PER_DAY * (isCalendar ? 1 : size);
  const origin = FIRST_MONDAY % width;
  numberPeriods(width, origin, timestamps, count, out);
  // Neighbours tend to share their date.
  let lastDate = i64.MIN_VALUE;
  let start: i64 = 0;
  for (let row: u32 = 0; row < count; row++) {
    const timestamp = load<i64>(timestamps + (row << 3));
    const period = load<i64>(out + (row << 3));
    if (!isCalendar) start = period * width + origin;
    else if (period !== lastDate) start = timestampOf(startOfCalendarPeriod(period, size), 0);
    lastDate = period;
    const isInfinite = timestamp === INFINITE_TIMESTAMP || timestamp === -INFINITE_TIMESTAMP;
    const isOutside = isCalendar ? start === OUT_OF_RANGE : start > timestamp || start < FIRST_TIMESTAMP;
    if (isOutside && !isInfinite && isValid(validity, row)) return row;
    store<i64>(out + (row << 3), isInfinite ? timestamp : start);
  }
  return -1;
}

function floorModulo(dividend: i64, divisor: i64): i64 {
  return dividend - floorDivide(dividend, divisor) * divisor;
}

function startOfBucket(timestamp: i64, width: Interval, origin: i64): i64 {
  if (width.length <= 0 || abs(origin) === INFINITE_TIMESTAMP) return OUT_OF_RANGE;
  if (width.months && (width.days || microsecondsOf(width))) return OUT_OF_RANGE;
  if (abs(timestamp) === INFINITE_TIMESTAMP) return timestamp;
  if (!width.months) {
    const elapsed = timestamp - origin;
    return wrapped(timestamp, origin, elapsed)
      ? OUT_OF_RANGE
      : addMicroseconds(timestamp, -floorModulo(elapsed, width.length));
  }
  const month = monthNumberOf(civilOf(dateOfTimestamp(timestamp)));
  const first = month - floorModulo(month - monthNumberOf(civilOf(dateOfTimestamp(origin))), width.months);
  return first < -MAX_MONTHS ? OUT_OF_RANGE : timestampOf(startOfMonth(0, first + 1), 0);
}

/** `origins` may be 0. A width must be positive, and be either months or a fixed length. */
export function bucketTimestamps(
  widths: usize,
  timestamps: usize,
  origins: usize,
  validity: usize,
  count: u32,
  out: usize,
): i32 {
  for (let row: u32 = 0; row < count; row++) {
    const origin = origins ? load<i64>(origins + (row << 3)) : DEFAULT_ORIGIN;
    const start = startOfBucket(load<i64>(timestamps + (row << 3)), intervalAt(widths, row), origin);
    if (start === OUT_OF_RANGE && isValid(validity, row)) return row;
    store<i64>(out + (row << 3), start);
  }
  return -1;
}
