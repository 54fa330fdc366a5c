import { divide128, fromI64, low64 } from '../scalar/int128';
import { MICROSECONDS_PER_DAY } from '../text/moment';
import { DAYS_PER_MONTH, intervalAt, microsecondsOf, setInterval } from '../time/interval';
import { isValid } from '../vector/bitmap';
import { int128Of } from './read-sums';
import { stateOf } from './state';
import { addNarrow, ExactSum, mergeExactSum } from './sum';

/** The `ExactSum` is of the microseconds. */
@unmanaged
export class IntervalSum extends ExactSum {
  months: i64;
  days: i64;
}

export function sumIntervals(groups: usize, offset: usize, intervals: usize, validity: usize, count: u32): void {
  for (let row: u32 = 0; row < count; row++) {
    if (!isValid(validity, row)) continue;
    const sum = changetype<IntervalSum>(stateOf(groups, offset, row));
    const interval = intervalAt(intervals, row);
    sum.months += interval.months;
    sum.days += interval.days;
    addNarrow(sum, microsecondsOf(interval));
  }
}

export function mergeIntervalSum(sum: IntervalSum, other: IntervalSum): void {
  mergeExactSum(sum, other, false);
  sum.months += other.months;
  sum.days += other.days;
}

/** What is left over of each part goes to the next. As in DuckDB, that of the microseconds is added undivided. */
export function readIntervalAverages(states: usize, stride: u32, count: u32, counts: usize, out: usize): void {
  for (let row: u32 = 0; row < count; row++) {
    const sum = changetype<IntervalSum>(states + row * stride);
    const size = max<i64>(load<i64>(counts + (row << 3)), 1);
    const daysOfMonths = (sum.months % size) * DAYS_PER_MONTH;
    const daysLeft = (sum.days % size) + (daysOfMonths % size);
    // The product is split in two terms, so that neither overflows.
    const timeOfDays = daysLeft * (MICROSECONDS_PER_DAY / size) + (daysLeft * (MICROSECONDS_PER_DAY % size)) / size;
    const time = <i64>low64(divide128(int128Of(sum), fromI64(size)));
    const days = sum.days / size + daysOfMonths / size;
    setInterval(intervalAt(out, row), sum.months / size, days, timeOfDays + time + (sum.low - time * size));
  }
}
