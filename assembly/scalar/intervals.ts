import { MICROSECONDS_PER_DAY } from '../text/moment';
import { isValid } from '../vector/bitmap';
import {
  civilOf,
  dateOfTimestamp,
  dayOf,
  INFINITE_TIMESTAMP,
  LAST_TIMESTAMP_DATE,
  monthOf,
  startOfMonth,
  yearOf,
} from './calendar';

/** What an interval counts. */
export enum IntervalField {
  Months,
  Days,
  Microseconds,
}

/** Stands for a result that is no TIMESTAMP. */
const OUT_OF_RANGE: i64 = i64.MIN_VALUE;
/** More than lie between any two timestamps, and few enough for the calendar. */
const MAX_MONTHS: i64 = 8_000_000;

function addMicroseconds(timestamp: i64, microseconds: i64): i64 {
  const sum = timestamp + microseconds;
  const wraps = ((sum ^ timestamp) & (sum ^ microseconds)) < 0;
  return wraps || sum === INFINITE_TIMESTAMP || sum < -LAST_TIMESTAMP_DATE * MICROSECONDS_PER_DAY ? OUT_OF_RANGE : sum;
}

/** A day that the month lacks becomes its last. */
function addMonths(date: i64, months: i64): i64 {
  const civil = civilOf(date);
  const month = monthOf(civil) + months;
  return min(startOfMonth(yearOf(civil), month) + dayOf(civil), startOfMonth(yearOf(civil), month + 1)) - 1;
}

function shift(timestamp: i64, field: IntervalField, amount: i64): i64 {
  if (field === IntervalField.Microseconds) return addMicroseconds(timestamp, amount);
  if (field === IntervalField.Months && abs(amount) > MAX_MONTHS) return OUT_OF_RANGE;
  const date = dateOfTimestamp(timestamp);
  const shifted = field === IntervalField.Days ? date + amount : addMonths(date, amount);
  if (abs(shifted) > LAST_TIMESTAMP_DATE) return OUT_OF_RANGE;
  return addMicroseconds(shifted * MICROSECONDS_PER_DAY, timestamp - date * MICROSECONDS_PER_DAY);
}

/** Adds DOUBLE amounts of a unit that is `size` of the field. Without `takesFractions` only whole units count. */
export function shiftTimestamps(
  field: IntervalField,
  size: f64,
  takesFractions: bool,
  timestamps: usize,
  amounts: usize,
  validity: usize,
  count: u32,
  out: usize,
): i32 {
  const limit = field === IntervalField.Microseconds ? <f64>i64.MAX_VALUE : <f64>i32.MAX_VALUE + 1;
  for (let row: u32 = 0; row < count; row++) {
    let timestamp = load<i64>(timestamps + (row << 3));
    const units = load<f64>(amounts + (row << 3));
    if (!(abs(units * size) < limit)) {
      timestamp = OUT_OF_RANGE;
    } else if (abs(timestamp) !== INFINITE_TIMESTAMP) {
      timestamp = shift(timestamp, field, takesFractions ? <i64>nearest(units * size) : <i64>units * <i64>size);
    }
    if (timestamp === OUT_OF_RANGE && isValid(validity, row)) return row;
    store<i64>(out + (row << 3), timestamp);
  }
  return -1;
}
