import { isValid } from '../vector/bitmap';
import { DAYS_PER_MONTH, Interval, IntervalField, intervalAt, microsecondsOf, setInterval } from './interval';

// Each kernel returns the first row that is not NULL and is out of range, or -1.

/** Just under 2 ** 63. */
export const MAX_MAGNITUDE: f64 = 9.223372036854775e18;

/**
 * Makes intervals from amounts of a unit that is `size` of the field. The amounts are BIGINTs or, with `areDoubles`,
 * DOUBLEs.
 */
export function makeIntervals(
  field: IntervalField,
  size: f64,
  areDoubles: bool,
  amounts: usize,
  validity: usize,
  count: u32,
  out: usize,
): i32 {
  for (let row: u32 = 0; row < count; row++) {
    const amount = amounts + (row << 3);
    const estimate = (areDoubles ? load<f64>(amount) : <f64>load<i64>(amount)) * size;
    const total = areDoubles ? <i64>nearest(estimate) : load<i64>(amount) * <i64>size;
    const fits = setInterval(
      intervalAt(out, row),
      field === IntervalField.Months ? total : 0,
      field === IntervalField.Days ? total : 0,
      field === IntervalField.Microseconds ? total : 0,
    );
    if (!(fits && abs(estimate) <= MAX_MAGNITUDE) && isValid(validity, row)) return row;
  }
  return -1;
}

function setSum(sum: Interval, left: Interval, right: Interval, sign: i64): bool {
  const microseconds = microsecondsOf(left);
  const added = microsecondsOf(right) * sign;
  const fits = setInterval(sum, left.months + right.months * sign, left.days + right.days * sign, microseconds + added);
  return fits && abs(<f64>microseconds + <f64>added) <= MAX_MAGNITUDE;
}

/** `sign` is 1 to add and -1 to subtract. */
export function addIntervals(left: usize, right: usize, sign: i32, validity: usize, count: u32, out: usize): i32 {
  for (let row: u32 = 0; row < count; row++) {
    const fits = setSum(intervalAt(out, row), intervalAt(left, row), intervalAt(right, row), sign);
    if (!fits && isValid(validity, row)) return row;
  }
  return -1;
}

/** Cuts each to whole units that are `size` of the field, towards 0, and drops the smaller fields. */
export function truncateIntervals(field: IntervalField, size: u32, intervals: usize, count: u32, out: usize): void {
  for (let row: u32 = 0; row < count; row++) {
    const interval = intervalAt(intervals, row);
    const months = <i64>interval.months;
    const days = field === IntervalField.Months ? 0 : <i64>interval.days;
    const time = field === IntervalField.Microseconds ? microsecondsOf(interval) : 0;
    setInterval(
      intervalAt(out, row),
      field === IntervalField.Months ? months - (months % size) : months,
      field === IntervalField.Days ? days - (days % size) : days,
      time - (time % size),
    );
  }
}

function roundToMillionths(value: f64): f64 {
  return nearest(value * 1e6) / 1e6;
}

function scale(value: i64, factor: f64, divides: bool): f64 {
  return divides ? <f64>value / factor : <f64>value * factor;
}

/** A fraction of a month spills into days, and one of a day into the time. */
function setScaled(result: Interval, interval: Interval, factor: f64, divides: bool): bool {
  const months = scale(interval.months, factor, divides);
  const days = scale(interval.days, factor, divides);
  const spilledDays = roundToMillionths((months - trunc(months)) * <f64>DAYS_PER_MONTH);
  let seconds = roundToMillionths((days - trunc(days) + spilledDays - trunc(spilledDays)) * 86_400);
  const carriedDays = trunc(seconds / 86_400);
  seconds -= carriedDays * 86_400;
  const microseconds = nearest(scale(microsecondsOf(interval), factor, divides) + seconds * 1e6);
  const wholeDays = trunc(days) + trunc(spilledDays) + carriedDays;
  const isExact = !divides && factor === trunc(factor);
  const time = isExact ? microsecondsOf(interval) * <i64>factor : <i64>microseconds;
  return abs(microseconds) <= MAX_MAGNITUDE && setInterval(result, <i64>months, <i64>wholeDays, time);
}

/** Multiplies or divides by DOUBLEs. */
export function scaleIntervals(
  divides: bool,
  intervals: usize,
  factors: usize,
  validity: usize,
  count: u32,
  out: usize,
): i32 {
  for (let row: u32 = 0; row < count; row++) {
    const fits = setScaled(intervalAt(out, row), intervalAt(intervals, row), load<f64>(factors + (row << 3)), divides);
    if (!fits && isValid(validity, row)) return row;
  }
  return -1;
}
