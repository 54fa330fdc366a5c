import { INTEGER_BIAS } from '../scalar/pairs';
import { putBit } from '../vector/bitmap';
import {
  civilOf,
  dayOf,
  daysInMonth,
  FIRST_REGULAR_DATE,
  INFINITE_DATE,
  monthOf,
  REGULAR_DAYS,
  startOfMonth,
  thursdayOf,
  weekdayOf,
  yearOf,
} from './calendar';
import { IntervalField, intervalAt, microsecondsOf } from './interval';
import { numberPeriods } from './periods';

export enum DatePart {
  /** Unlike `Year`, this counts up from 1 before the year 1 too. */
  YearOfEra,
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
  if (part === DatePart.YearOfEra) return year > 0 ? year : 1 - year;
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

/**
 * Writes the year, month, day or quarter, four dates at a time. It counts as `civilOf` does, in years that start in March,
 * and divides by multiplying. Returns false, with rubbish written, if a date lies outside the regular years.
 */
function extractRegularPart(part: DatePart, dates: usize, count: u32, out: usize): bool {
  let latest = i32x4.splat(0);
  for (let row: u32 = 0; row < count; row += 4) {
    // The last four rows overlap the four before them, so that nothing past the end is read.
    const first = min(row, count - 4);
    const days = i32x4.sub(v128.load(dates + (first << 2)), i32x4.splat(FIRST_REGULAR_DATE));
    latest = i32x4.max_u(latest, days);
    const quarterDays = i32x4.add(i32x4.shl(days, 2), i32x4.splat(3));
    const middles = f32x4.add(f32x4.convert_i32x4_s(quarterDays), f32x4.splat(0.5));
    const years = i32x4.trunc_sat_f32x4_s(f32x4.mul(middles, f32x4.splat(1.0 / 1461)));
    const dayOfYear = i32x4.shr_u(i32x4.sub(quarterDays, i32x4.mul(years, i32x4.splat(1461))), 2);
    // The year starts in March here, so its months are numbered from 3 to 14.
    const months = i32x4.shr_u(i32x4.add(i32x4.mul(dayOfYear, i32x4.splat(2141)), i32x4.splat(197_913)), 16);
    const isNextYear = i32x4.gt_s(months, i32x4.splat(12));
    let parts = i32x4.sub(months, v128.and(isNextYear, i32x4.splat(12)));
    if (part <= DatePart.Year) parts = i32x4.sub(i32x4.add(years, i32x4.splat(1900)), isNextYear);
    else if (part === DatePart.Quarter)
      parts = i32x4.shr_u(i32x4.mul(i32x4.add(parts, i32x4.splat(2)), i32x4.splat(11)), 5);
    else if (part === DatePart.Day) {
      const daysBefore = i32x4.shr_u(i32x4.sub(i32x4.mul(months, i32x4.splat(979)), i32x4.splat(2919)), 5);
      parts = i32x4.add(i32x4.sub(dayOfYear, daysBefore), i32x4.splat(1));
    }
    v128.store(out + (first << 3), i64x2.extend_low_i32x4_u(parts));
    v128.store(out + (first << 3), i64x2.extend_high_i32x4_u(parts), 16);
  }
  return i32x4.all_true(i32x4.lt_u(latest, i32x4.splat(REGULAR_DAYS)));
}

/** Writes BIGINTs, and clears the bits of infinite dates in `validity`. */
export function extractDatePart(part: DatePart, dates: usize, validity: usize, count: u32, out: usize): void {
  if (part <= DatePart.Quarter && count >= 4 && extractRegularPart(part, dates, count, out)) return;
  // Rows often come in the order of time, and then most have the date of the one before.
  let last = ~load<i32>(dates);
  let result: i64 = 0;
  for (let row: u32 = 0; row < count; row++) {
    const date = load<i32>(dates + (row << 2));
    if (date !== last) result = inline.always(partOf(part, date));
    if (abs(<i64>date) === INFINITE_DATE) putBit(validity, row, 0);
    last = date;
    store<i64>(out + (row << 3), result);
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
