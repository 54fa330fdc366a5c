import { putBit } from '../vector/bitmap';
import {
  civilOf,
  dayOf,
  daysInMonth,
  INFINITE_DATE,
  INTEGER_BIAS,
  monthOf,
  startOfMonth,
  thursdayOf,
  weekdayOf,
  yearOf,
  yearsOfTwo,
} from './calendar';
import { IntervalField, intervalAt, microsecondsOf } from './interval';
import { numberPeriods } from './periods';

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
  Era,
  YearWeek,
  DaysInMonth,
}

/** Centuries and millennia are counted from 1 and from -1. */
function ordinalOfPeriod(year: i64, years: i64): i64 {
  return year > 0 ? (year - 1) / years + 1 : year / years - 1;
}

export function partOf(part: DatePart, date: i64): i64 {
  if (part === DatePart.DayOfWeek) return weekdayOf(date + 1);
  if (part === DatePart.IsoDayOfWeek) return weekdayOf(date) + 1;
  const isIso = part === DatePart.IsoWeek || part === DatePart.IsoYear || part === DatePart.YearWeek;
  const day = isIso ? thursdayOf(date) : date;
  const civil = inline.always(civilOf(day));
  const year = yearOf(civil);
  if (part === DatePart.Year || part === DatePart.IsoYear) return year;
  if (part === DatePart.Month) return monthOf(civil);
  if (part === DatePart.Day) return dayOf(civil);
  if (part === DatePart.Quarter) return <u32>(monthOf(civil) + 2) / 3;
  if (part === DatePart.DayOfYear) return day - startOfMonth(year, 1) + 1;
  if (isIso) {
    const week = <i64>(<u32>(day - startOfMonth(year, 1)) / 7 + 1);
    return part === DatePart.IsoWeek ? week : year * 100 + (year > 0 ? week : -week);
  }
  if (part === DatePart.DaysInMonth) return daysInMonth(year, monthOf(civil));
  if (part === DatePart.Era) return <i64>(year > 0);
  if (part === DatePart.Decade) return year / 10;
  return ordinalOfPeriod(year, part === DatePart.Century ? 100 : 1000);
}

/** Writes BIGINTs, and clears the bits of infinite dates in `validity`. */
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
    // Rows often come in the order of time, and then most have the date of the one before.
    let last = ~load<i32>(dates);
    let result: i64 = 0;
    for (let row: u32 = 0; row < count; row++) {
      const date = load<i32>(dates + (row << 2));
      if (date !== last) result = inline.always(partOf(part, date));
      last = date;
      store<i64>(out + (row << 3), result);
    }
  }
}

/** Writes as BIGINTs how many units have passed of the current period, which divides a day. Both are microseconds. */
export function extractTimePart(unit: f64, period: f64, timestamps: usize, count: u32, out: usize): void {
  numberPeriods(<i64>period, 0, timestamps, count, out);
  for (let offset: u32 = 0; offset < count << 3; offset += 16) {
    const starts = i64x2.mul(v128.load(out + offset), i64x2.splat(<i64>period));
    const bias = f64x2.splat(INTEGER_BIAS);
    const elapsed = f64x2.sub(i64x2.add(i64x2.sub(v128.load(timestamps + offset), starts), bias), bias);
    v128.store(out + offset, i64x2.sub(f64x2.add(f64x2.floor(f64x2.div(elapsed, f64x2.splat(unit))), bias), bias));
  }
}

/** Writes as BIGINTs how many units one field of each interval has, beyond whole periods unless that is 0. */
export function extractIntervalPart(
  field: IntervalField,
  unit: f64,
  period: f64,
  intervals: usize,
  count: u32,
  out: usize,
): void {
  for (let row: u32 = 0; row < count; row++) {
    const interval = intervalAt(intervals, row);
    let amount = microsecondsOf(interval);
    if (field !== IntervalField.Microseconds) amount = field === IntervalField.Days ? interval.days : interval.months;
    store<i64>(out + (row << 3), (period ? amount % <i64>period : amount) / <i64>unit);
  }
}
