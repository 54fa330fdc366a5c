import { MICROSECONDS_PER_DAY } from '../text/moment';
import { isValid } from '../vector/bitmap';
import { civilOf, dateOfTimestamp, INFINITE_TIMESTAMP, monthNumberOf, startOfMonth } from './calendar';
import { Interval, intervalAt, microsecondsOf } from './interval';
import { floorDivide } from './periods';
import { addMicroseconds, MAX_MONTHS, OUT_OF_RANGE, timestampOf, wrapped } from './shift';

/** The first Monday of 2000. */
export const DEFAULT_ORIGIN: i64 = 10_959 * MICROSECONDS_PER_DAY;

function floorModulo(dividend: i64, divisor: i64): i64 {
  return dividend - floorDivide(dividend, divisor) * divisor;
}

export function startOfBucket(timestamp: i64, width: Interval, origin: i64): i64 {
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

/**
 * `origins` may be 0. A width must be positive, and be either months or a fixed length. Returns the first row that is
 * not NULL and has no result, or -1.
 */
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
