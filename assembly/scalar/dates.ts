import { MICROSECONDS_PER_DAY } from '../text/moment';
import { isValid, putBit } from '../vector/bitmap';
import { isFatal } from './convert';

export enum DatePart {
  Year,
  Month,
  Day,
}

// The greatest value of each type stands for infinity, and its negation for -infinity.
const INFINITE_DATE: i64 = i32.MAX_VALUE;
const INFINITE_TIMESTAMP: i64 = i64.MAX_VALUE;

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
    else if (abs(date) > INFINITE_TIMESTAMP / MICROSECONDS_PER_DAY && isFatal(validity, row, orNull)) return row;
    store<i64>(out + (row << 3), timestamp);
  }
  return -1;
}

export function timestampsToDates(timestamps: usize, count: u32, out: usize): void {
  for (let row: u32 = 0; row < count; row++) {
    const timestamp = load<i64>(timestamps + (row << 3));
    let date = timestamp / MICROSECONDS_PER_DAY;
    if (date * MICROSECONDS_PER_DAY > timestamp) date--;
    if (abs(timestamp) === INFINITE_TIMESTAMP) date = timestamp < 0 ? -INFINITE_DATE : INFINITE_DATE;
    store<i32>(out + (row << 2), <i32>date);
  }
}

const ERA_DAYS: u64 = 146_097;
/** Enough eras of 400 years to put every date after the origin. */
const ERAS_BEFORE_YEAR_0: u64 = 15_000;
/** To 1970 from the origin, a 1 March: years that start then end with their leap day. */
const ORIGIN_DAYS: u64 = ERAS_BEFORE_YEAR_0 * ERA_DAYS + 719_468;

/** Writes BIGINTs, and clears the bits of infinite dates in `validity`. */
export function extractDatePart(part: DatePart, dates: usize, validity: usize, count: u32, out: usize): void {
  for (let row: u32 = 0; row < count; row++) {
    const date = <i64>load<i32>(dates + (row << 2));
    if (abs(date) === INFINITE_DATE) putBit(validity, row, 0);
    const quarterDays = 4 * (<u64>date + ORIGIN_DAYS) + 3;
    const century = quarterDays / ERA_DAYS;
    const quarterDaysOfCentury = <u32>(quarterDays - century * ERA_DAYS) | 3;
    const dayOfYear = (quarterDaysOfCentury % 1461) >> 2;
    const monthFromMarch = (5 * dayOfYear + 2) / 153;
    const isNextYear = <u32>(monthFromMarch >= 10);
    let value = <i64>(century * 100 + quarterDaysOfCentury / 1461 + isNextYear - ERAS_BEFORE_YEAR_0 * 400);
    if (part === DatePart.Month) value = monthFromMarch + 3 - 12 * isNextYear;
    else if (part === DatePart.Day) value = dayOfYear - (153 * monthFromMarch + 2) / 5 + 1;
    store<i64>(out + (row << 3), value);
  }
}
