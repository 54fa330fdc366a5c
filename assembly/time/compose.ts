// Each kernel returns the first row that is not NULL and whose parts make no value, or -1.

import { roundHalfAway } from '../scalar/doubles';
import { MICROSECONDS_PER_DAY } from '../text/moment';
import { isValid } from '../vector/bitmap';
import { daysInMonth, INFINITE_DATE, INFINITE_TIMESTAMP, startOfMonth } from './calendar';
import { OUT_OF_RANGE, timestampOf } from './shift';

/** Past the last DATE, and within the calendar's reach. */
const MAX_YEAR: i64 = 5_900_000;

export function makeDates(years: usize, months: usize, days: usize, validity: usize, count: u32, out: usize): i32 {
  for (let row: u32 = 0; row < count; row++) {
    const year = load<i64>(years + (row << 3));
    const month = load<i64>(months + (row << 3));
    const day = load<i64>(days + (row << 3));
    const date = startOfMonth(year, month) + day - 1;
    const exists = <u64>(month - 1) < 12 && day >= 1 && day <= daysInMonth(year, month);
    const fits = year > -MAX_YEAR && year < MAX_YEAR && abs(date) < INFINITE_DATE;
    if (!(exists && fits) && isValid(validity, row)) return row;
    store<i32>(out + (row << 2), <i32>date);
  }
  return -1;
}

/** The seconds are DOUBLEs, and may round to 60. */
export function makeTimes(hours: usize, minutes: usize, seconds: usize, validity: usize, count: u32, out: usize): i32 {
  for (let row: u32 = 0; row < count; row++) {
    const hour = load<u64>(hours + (row << 3));
    const minute = load<u64>(minutes + (row << 3));
    const second = load<f64>(seconds + (row << 3));
    const fraction = roundHalfAway((second - trunc(second)) * 1e6);
    const time = <i64>((hour * 60 + minute) * 60 + <u64>second) * 1_000_000 + <i64>fraction;
    const exists = hour <= 24 && minute < 60 && second >= 0 && second <= 60.5 && time <= MICROSECONDS_PER_DAY;
    if (!exists && isValid(validity, row)) return row;
    store<i64>(out + (row << 3), time);
  }
  return -1;
}

export function makeTimestamps(dates: usize, times: usize, validity: usize, count: u32, out: usize): i32 {
  for (let row: u32 = 0; row < count; row++) {
    const date = <i64>load<i32>(dates + (row << 2));
    let timestamp = timestampOf(date, load<i64>(times + (row << 3)));
    if (abs(date) === INFINITE_DATE) timestamp = date < 0 ? -INFINITE_TIMESTAMP : INFINITE_TIMESTAMP;
    if (timestamp === OUT_OF_RANGE && isValid(validity, row)) return row;
    store<i64>(out + (row << 3), timestamp);
  }
  return -1;
}
