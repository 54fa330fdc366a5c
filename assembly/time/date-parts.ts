// These kernels clear the bits of infinite values in `validity`.

import { MICROSECONDS_PER_DAY } from '../text/moment';
import { putBit } from '../vector/bitmap';
import {
  civilOf,
  dateOfTimestamp,
  dayOf,
  INFINITE_DATE,
  INFINITE_TIMESTAMP,
  monthOf,
  startOfMonth,
  weekdayOf,
  yearOf,
  yearsOfTwo,
} from './calendar';

export enum DatePart {
  Year,
  Month,
  Day,
  Quarter,
  DayOfYear,
  DayOfWeek,
  IsoDayOfWeek,
  IsoWeek,
  IsoYear,
  Decade,
  Century,
  Millennium,
}

/** Centuries and millennia are counted from 1 and from -1. */
function ordinalOfPeriod(year: i64, years: i64): i64 {
  return year > 0 ? (year - 1) / years + 1 : year / years - 1;
}

/** Any but `Year`. */
function partOf(part: DatePart, date: i64): i64 {
  if (part === DatePart.DayOfWeek) return weekdayOf(date + 1);
  if (part === DatePart.IsoDayOfWeek) return weekdayOf(date) + 1;
  // A week belongs to the year of its Thursday.
  const day = part === DatePart.IsoWeek || part === DatePart.IsoYear ? date - weekdayOf(date) + 3 : date;
  const civil = inline.always(civilOf(day));
  const year = yearOf(civil);
  if (part === DatePart.IsoYear) return year;
  if (part === DatePart.Month) return monthOf(civil);
  if (part === DatePart.Day) return dayOf(civil);
  if (part === DatePart.Quarter) return (monthOf(civil) + 2) / 3;
  if (part === DatePart.DayOfYear) return day - startOfMonth(year, 1) + 1;
  if (part === DatePart.IsoWeek) return (day - startOfMonth(year, 1)) / 7 + 1;
  if (part === DatePart.Decade) return year / 10;
  return ordinalOfPeriod(year, part === DatePart.Century ? 100 : 1000);
}

/** Writes BIGINTs. */
export function extractDatePart(part: DatePart, dates: usize, validity: usize, count: u32, out: usize): void {
  for (let row: u32 = 0; row < count; row += 4) {
    const magnitudes = i32x4.abs(v128.load(dates + (row << 2)));
    let infinite = i32x4.bitmask(i32x4.eq(magnitudes, i32x4.splat(<i32>INFINITE_DATE)));
    for (; infinite; infinite &= infinite - 1) putBit(validity, row + ctz(infinite), 0);
  }
  if (part === DatePart.Year) {
    for (let row: u32 = 0; row < count; row += 2) {
      v128.store(out + (row << 3), inline.always(yearsOfTwo(v128.load64_zero(dates + (row << 2)))));
    }
  } else {
    for (let row: u32 = 0; row < count; row++) {
      store<i64>(out + (row << 3), inline.always(partOf(part, load<i32>(dates + (row << 2)))));
    }
  }
}

/** Writes as BIGINTs how many units have passed of the current period, which divides a day. Both are microseconds. */
export function extractTimePart(unit: f64, period: f64, values: usize, validity: usize, count: u32, out: usize): void {
  for (let row: u32 = 0; row < count; row++) {
    const timestamp = load<i64>(values + (row << 3));
    if (abs(timestamp) === INFINITE_TIMESTAMP) putBit(validity, row, 0);
    const time = <f64>(timestamp - dateOfTimestamp(timestamp) * MICROSECONDS_PER_DAY);
    store<i64>(out + (row << 3), <i32>((time - floor(time / period) * period) / unit));
  }
}

/** Writes the seconds since 1970, as DOUBLEs. */
export function extractEpoch(timestamps: usize, validity: usize, count: u32, out: usize): void {
  for (let row: u32 = 0; row < count; row++) {
    const timestamp = load<i64>(timestamps + (row << 3));
    if (abs(timestamp) === INFINITE_TIMESTAMP) putBit(validity, row, 0);
    store<f64>(out + (row << 3), <f64>timestamp / 1e6);
  }
}
