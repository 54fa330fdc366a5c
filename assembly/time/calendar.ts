// The Gregorian calendar, extended without end both ways. A date is a number of days since 1970.

import { MICROSECONDS_PER_DAY } from '../text/moment';

// The greatest value of each type stands for infinity, and its negation for -infinity.
export const INFINITE_DATE: i64 = i32.MAX_VALUE;
export const INFINITE_TIMESTAMP: i64 = i64.MAX_VALUE;
/** The last date whose midnight is a TIMESTAMP. Its negation is the first. */
export const LAST_TIMESTAMP_DATE: i64 = INFINITE_TIMESTAMP / MICROSECONDS_PER_DAY;
export const FIRST_TIMESTAMP: i64 = -LAST_TIMESTAMP_DATE * MICROSECONDS_PER_DAY;

const ERA_DAYS: u32 = 146_097;
/** Enough eras of 400 years to put every date after the origin. */
const ERAS_BEFORE_YEAR_0: u32 = 15_000;
/** The days from the origin to 1970. The origin is a 1 March, since years that start then end with their leap day. */
const ORIGIN_DAYS: u64 = <u64>ERAS_BEFORE_YEAR_0 * ERA_DAYS + 719_468;
const DAYS_FROM_MARCH_TO_JANUARY: u32 = 306;

export function dateOfTimestamp(timestamp: i64): i64 {
  const date = timestamp / MICROSECONDS_PER_DAY;
  return date - <i64>(date * MICROSECONDS_PER_DAY > timestamp);
}

/** The year, month and day in one word, which the three functions below take apart. */
export function civilOf(date: i64): i64 {
  // Only 32-bit division by a constant is fast, so whole eras, though maybe not all of them, are taken out first.
  const days = <u64>date + ORIGIN_DAYS;
  const eras = <u32>(days >> 8) / ((ERA_DAYS >> 8) + 1);
  const quarterDays: u32 = 4 * (<u32>days - eras * ERA_DAYS) + 3;
  const centuries = quarterDays / ERA_DAYS;
  const quarterDaysOfCentury = (quarterDays - centuries * ERA_DAYS) | 3;
  const years = quarterDaysOfCentury / 1461;
  const dayOfYear = (quarterDaysOfCentury - years * 1461) >> 2;
  const monthFromMarch: u32 = (5 * dayOfYear + 2) / 153;
  const isNextYear = <u32>(dayOfYear >= DAYS_FROM_MARCH_TO_JANUARY);
  const year = <i64>(<i32>((eras - ERAS_BEFORE_YEAR_0) * 400 + centuries * 100 + years + isNextYear));
  const month = monthFromMarch + 3 - 12 * isNextYear;
  return (year << 16) | (month << 8) | (dayOfYear - (153 * monthFromMarch + 2) / 5 + 1);
}

export function yearOf(civil: i64): i64 {
  return civil >> 16;
}

export function monthOf(civil: i64): i64 {
  return (civil >> 8) & 0xff;
}

export function dayOf(civil: i64): i64 {
  return civil & 0xff;
}

/** Months are numbered from 0, which is January of the year 0. */
export function monthNumberOf(civil: i64): i64 {
  return yearOf(civil) * 12 + monthOf(civil) - 1;
}

/** From this date, 1 March 1900, every fourth year has a leap day, for `REGULAR_DAYS` days. */
export const FIRST_REGULAR_DATE: i32 = -25_508;
export const REGULAR_DAYS: i32 = 73_049;

/** The date on which a month begins. A month outside 1 to 12 lies in another year. */
export function startOfMonth(year: i64, month: i64): i64 {
  const months = <u32>((year + ERAS_BEFORE_YEAR_0 * 400) * 12 + month - 3);
  const years = months / 12;
  const leapDays = years / 4 - years / 100 + years / 400;
  return <i64>years * 365 + leapDays + (153 * (months % 12) + 2) / 5 - <i64>ORIGIN_DAYS;
}

/** Weekdays are numbered from 0, which is Monday. */
export function weekdayOf(date: i64): i64 {
  const days = <u64>date + ORIGIN_DAYS + 2;
  // 2 ** 15 leaves a remainder of 1, so the two parts can be added, and then divided in 32 bits, which is fast.
  return (<u32>(days >> 15) + (<u32>days & 0x7fff)) % 7;
}

/** A week belongs to the year of its Thursday. */
export function thursdayOf(date: i64): i64 {
  return date - weekdayOf(date) + 3;
}

export function daysInMonth(year: i64, month: i64): i64 {
  return startOfMonth(year, month + 1) - startOfMonth(year, month);
}
