// Each kernel returns the first row that is not NULL and overflows, or -1.

import { MICROSECONDS_PER_DAY } from '../text/moment';
import { isValid } from '../vector/bitmap';
import {
  civilOf,
  dateOfTimestamp,
  dayOf,
  daysInMonth,
  INFINITE_TIMESTAMP,
  monthNumberOf,
  monthOf,
  yearOf,
} from './calendar';
import { Interval, IntervalField, intervalAt, setInterval } from './interval';
import { numberPeriods } from './periods';
import { addMonths, wrapped } from './shift';
import { calendarPeriodOf, ISO_YEAR } from './truncate';

/** How many times a unit of `size` of the field begins, but for weeks: seven days make one. `room` is as large as `out`. */
export function countBoundaries(
  field: IntervalField,
  size: u32,
  starts: usize,
  ends: usize,
  validity: usize,
  count: u32,
  room: usize,
  out: usize,
): i32 {
  const width: i64 = field === IntervalField.Microseconds ? size : MICROSECONDS_PER_DAY;
  numberPeriods(width, 0, starts, count, room);
  numberPeriods(width, 0, ends, count, out);
  for (let row: u32 = 0; row < count; row++) {
    const start = load<i64>(room + (row << 3));
    const end = load<i64>(out + (row << 3));
    let difference = end - start;
    if (wrapped(end, start, difference) && isValid(validity, row)) return row;
    if (field === IntervalField.Months) difference = calendarPeriodOf(end, size) - calendarPeriodOf(start, size);
    else if (field === IntervalField.Days) difference = <i32>difference / <i32>size;
    store<i64>(out + (row << 3), difference);
  }
  return -1;
}

function wholeMonths(start: i64, end: i64): i64 {
  if (start > end) return -wholeMonths(end, start);
  const startDate = dateOfTimestamp(start);
  const endDate = dateOfTimestamp(end);
  const months = monthNumberOf(civilOf(endDate)) - monthNumberOf(civilOf(startDate));
  return months - <i64>(start + (addMonths(startDate, months) - startDate) * MICROSECONDS_PER_DAY - end > 0);
}

/** How many whole units of `size` of the field pass. */
export function countWholeUnits(
  field: IntervalField,
  size: u32,
  starts: usize,
  ends: usize,
  validity: usize,
  count: u32,
  out: usize,
): i32 {
  const isMonths = field === IntervalField.Months;
  const width = <i64>(size === ISO_YEAR ? 12 : size) * (field === IntervalField.Days ? MICROSECONDS_PER_DAY : 1);
  for (let row: u32 = 0; row < count; row++) {
    const start = load<i64>(starts + (row << 3));
    const end = load<i64>(ends + (row << 3));
    if (!isMonths && wrapped(end, start, end - start) && isValid(validity, row)) return row;
    store<i64>(out + (row << 3), (isMonths ? wholeMonths(start, end) : end - start) / width);
  }
  return -1;
}

/** Field by field, with days borrowed from the earlier month. */
function setAge(age: Interval, later: i64, earlier: i64, sign: i64): bool {
  const laterDate = dateOfTimestamp(later);
  const earlierDate = dateOfTimestamp(earlier);
  const from = civilOf(earlierDate);
  const to = civilOf(laterDate);
  let time = later - earlier - (laterDate - earlierDate) * MICROSECONDS_PER_DAY;
  let days = dayOf(to) - dayOf(from) - <i64>(time < 0);
  const months = monthNumberOf(to) - monthNumberOf(from) - <i64>(days < 0);
  if (time < 0) time += MICROSECONDS_PER_DAY;
  if (days < 0) days += daysInMonth(yearOf(from), monthOf(from));
  return setInterval(age, months * sign, days * sign, time * sign);
}

/** Writes intervals of days and a time, or with `inMonths`, of months too. */
export function subtractTimestamps(
  inMonths: bool,
  ends: usize,
  starts: usize,
  validity: usize,
  count: u32,
  out: usize,
): i32 {
  for (let row: u32 = 0; row < count; row++) {
    const end = load<i64>(ends + (row << 3));
    const start = load<i64>(starts + (row << 3));
    const interval = intervalAt(out, row);
    const length = end - start;
    let fits = !wrapped(end, start, length);
    if (inMonths) {
      fits = setAge(interval, max(start, end), min(start, end), end < start ? -1 : 1);
    } else {
      interval.months = 0;
      interval.days = <i32>(length / MICROSECONDS_PER_DAY);
      interval.length = length;
    }
    if ((!fits || max(abs(end), abs(start)) === INFINITE_TIMESTAMP) && isValid(validity, row)) return row;
  }
  return -1;
}
