// Each kernel leaves infinities as they are, and returns the first row that is not NULL and has no result, or -1.

import { MICROSECONDS_PER_DAY } from '../text/moment';
import { isValid } from '../vector/bitmap';
import {
  civilOf,
  dayOf,
  FIRST_TIMESTAMP,
  INFINITE_TIMESTAMP,
  LAST_TIMESTAMP_DATE,
  monthOf,
  startOfMonth,
  thursdayOf,
  weekdayOf,
  yearOf,
} from './calendar';
import { IntervalField } from './interval';
import { numberPeriods } from './periods';

/** This stands in place of a number of months, and means the ISO year. */
export const ISO_YEAR: u32 = 0;

const FIRST_MONDAY: i64 = 4 * MICROSECONDS_PER_DAY;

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

function isInfinite(timestamp: i64): bool {
  return timestamp === INFINITE_TIMESTAMP || timestamp === -INFINITE_TIMESTAMP;
}

function truncateToMonths(months: u32, timestamps: usize, validity: usize, count: u32, out: usize): i32 {
  numberPeriods(MICROSECONDS_PER_DAY, 0, timestamps, count, out);
  // Neighbours tend to share their date.
  let lastDate = i64.MIN_VALUE;
  let first: i64 = 0;
  for (let row: u32 = 0; row < count; row++) {
    const timestamp = load<i64>(timestamps + (row << 3));
    const date = load<i64>(out + (row << 3));
    if (date !== lastDate)
      first = months === 1 ? date - dayOf(inline.always(civilOf(date))) + 1 : startOfCalendarPeriod(date, months);
    lastDate = date;
    if (first < -LAST_TIMESTAMP_DATE && !isInfinite(timestamp) && isValid(validity, row)) return row;
    store<i64>(out + (row << 3), isInfinite(timestamp) ? timestamp : first * MICROSECONDS_PER_DAY);
  }
  return -1;
}

function truncateToWidth(width: i64, timestamps: usize, validity: usize, count: u32, out: usize): i32 {
  const origin = FIRST_MONDAY % width;
  numberPeriods(width, origin, timestamps, count, out);
  // Only a timestamp whose two top bits differ can be infinite, or have a start that is out of range.
  let extremes = i64x2.splat(0);
  for (let offset: u32 = 0; offset < count << 3; offset += 16) {
    const lanes = v128.load(timestamps + offset);
    extremes = v128.or(extremes, v128.xor(lanes, i64x2.shl(lanes, 1)));
    v128.store(out + offset, i64x2.add(i64x2.mul(v128.load(out + offset), i64x2.splat(width)), i64x2.splat(origin)));
  }
  for (let row: u32 = 0; i64x2.bitmask(extremes) && row < count; row++) {
    const timestamp = load<i64>(timestamps + (row << 3));
    const start = load<i64>(out + (row << 3));
    if (isInfinite(timestamp)) store<i64>(out + (row << 3), timestamp);
    else if ((start > timestamp || start < FIRST_TIMESTAMP) && isValid(validity, row)) return row;
  }
  return -1;
}

/** Truncates timestamps to the start of a unit that is `size` of the field. */
export function truncateTimestamps(
  field: IntervalField,
  size: u32,
  timestamps: usize,
  validity: usize,
  count: u32,
  out: usize,
): i32 {
  if (field === IntervalField.Months) return truncateToMonths(size, timestamps, validity, count, out);
  return truncateToWidth(
    <i64>size * (field === IntervalField.Days ? MICROSECONDS_PER_DAY : 1),
    timestamps,
    validity,
    count,
    out,
  );
}
