import { MICROSECONDS_PER_DAY } from '../text/moment';

/** A month counts as 30 days in the length, by which intervals compare. What is left of it is the time part. */
@unmanaged
export class Interval {
  months: i32;
  days: i32;
  length: i64;
}

/** What an interval counts. */
export enum IntervalField {
  Months,
  Days,
  Microseconds,
}

export const DAYS_PER_MONTH: i64 = 30;

export function intervalAt(intervals: usize, row: u32): Interval {
  return changetype<Interval>(intervals + (row << 4));
}

export function microsecondsOf(interval: Interval): i64 {
  return interval.length - (interval.months * DAYS_PER_MONTH + interval.days) * MICROSECONDS_PER_DAY;
}

/** Returns false if it is out of range. */
export function setInterval(interval: Interval, months: i64, days: i64, microseconds: i64): bool {
  const wholeDays = months * DAYS_PER_MONTH + days;
  const length = wholeDays * MICROSECONDS_PER_DAY + microseconds;
  interval.months = <i32>months;
  interval.days = <i32>days;
  interval.length = length;
  // A length that has wrapped is at least 2 ** 64 from its estimate.
  const error = <f64>wholeDays * <f64>MICROSECONDS_PER_DAY + <f64>microseconds - <f64>length;
  return <i32>months === months && <i32>days === days && abs(error) < 1e18;
}
