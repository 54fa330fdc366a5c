import { isFatal } from '../scalar/convert';
import { MICROSECONDS_PER_DAY } from '../text/moment';
import { isValid } from '../vector/bitmap';
import { dateOfTimestamp, INFINITE_DATE, INFINITE_TIMESTAMP, LAST_TIMESTAMP_DATE } from './calendar';
import { numberPeriods } from './periods';

/** `sign` is 1 to add and -1 to subtract. */
export function addDays(dates: usize, days: usize, sign: i32, validity: usize, count: u32, out: usize): i32 {
  for (let row: u32 = 0; row < count; row++) {
    let date = <i64>load<i32>(dates + (row << 2));
    if (abs(date) !== INFINITE_DATE) {
      date += <i64>load<i32>(days + (row << 2)) * sign;
      if (abs(date) >= INFINITE_DATE && isValid(validity, row)) return row;
    }
    store<i32>(out + (row << 2), <i32>date);
  }
  return -1;
}

export function subtractDates(left: usize, right: usize, count: u32, out: usize): void {
  for (let row: u32 = 0; row < count; row++) {
    store<i64>(out + (row << 3), <i64>load<i32>(left + (row << 2)) - load<i32>(right + (row << 2)));
  }
}

export function datesToTimestamps(dates: usize, validity: usize, orNull: bool, count: u32, out: usize): i32 {
  for (let row: u32 = 0; row < count; row++) {
    const date = <i64>load<i32>(dates + (row << 2));
    let timestamp = date * MICROSECONDS_PER_DAY;
    if (abs(date) === INFINITE_DATE) timestamp = date < 0 ? -INFINITE_TIMESTAMP : INFINITE_TIMESTAMP;
    else if (abs(date) > LAST_TIMESTAMP_DATE && isFatal(validity, row, orNull)) return row;
    store<i64>(out + (row << 3), timestamp);
  }
  return -1;
}

/** `days` is room for 8 bytes a row. */
export function timestampsToDates(timestamps: usize, roundsUp: bool, count: u32, days: usize, out: usize): void {
  numberPeriods(MICROSECONDS_PER_DAY, <i64>roundsUp, timestamps, count, days);
  const rounding = i32x4.splat(<i32>roundsUp);
  const finite = i32x4.splat(<i32>LAST_TIMESTAMP_DATE - 1);
  for (let row: u32 = 0; row < count; row += 4) {
    const pairs = days + (row << 3);
    const dates = i32x4.add(i32x4.shuffle(v128.load(pairs), v128.load(pairs, 16), 0, 2, 4, 6), rounding);
    v128.store(out + (row << 2), dates);
    // Only a timestamp of the first or last days can be infinite.
    for (let far = i32x4.bitmask(i32x4.gt_s(i32x4.abs(dates), finite)); far; far &= far - 1) {
      const at = row + ctz(far);
      const timestamp = load<i64>(timestamps + (at << 3));
      if (abs(timestamp) === INFINITE_TIMESTAMP)
        store<i32>(out + (at << 2), <i32>(timestamp < 0 ? -INFINITE_DATE : INFINITE_DATE));
    }
  }
}

export function timestampsToTimes(timestamps: usize, validity: usize, orNull: bool, count: u32, out: usize): i32 {
  for (let row: u32 = 0; row < count; row++) {
    const timestamp = load<i64>(timestamps + (row << 3));
    if (abs(timestamp) === INFINITE_TIMESTAMP && isFatal(validity, row, orNull)) return row;
    store<i64>(out + (row << 3), timestamp - dateOfTimestamp(timestamp) * MICROSECONDS_PER_DAY);
  }
  return -1;
}
