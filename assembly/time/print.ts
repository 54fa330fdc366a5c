import { MINUS } from '../text/characters';
import { MICROSECONDS_PER_DAY } from '../text/moment';
import { prependOffset } from '../text/print-values';
import { makeString, viewAt } from '../vector/string-view';
import {
  civilOf,
  dateOfTimestamp,
  dayOf,
  FIRST_TIMESTAMP,
  INFINITE_TIMESTAMP,
  monthOf,
  startOfMonth,
  weekdayOf,
  yearOf,
} from './calendar';
import { DatePart, partOf } from './date-parts';
import { FormatField, FormatStep, letterOf, MAX_STEP_BYTES, stepAt, unitOfFraction } from './format';

// Each `print` returns where the next one writes.

function printWord(word: string, at: usize): usize {
  for (let index = 0; index < word.length; index++)
    store<u8>(at + index, load<u16>(changetype<usize>(word) + (index << 1)));
  return at + word.length;
}

/** A negative number is not padded. */
function printNumber(number: i32, fewestDigits: u32, at: usize): usize {
  if (number < 0) {
    store<u8>(at, MINUS);
    return printNumber(-number, 1, at + 1);
  }
  if (fewestDigits === 2 && number < 100) {
    store<u16>(at, 0x3030 + <u32>number / 10 + ((<u32>number % 10) << 8));
    return at + 2;
  }
  let digits: u32 = 1;
  for (let rest = <u32>number; rest >= 10; rest /= 10) digits++;
  const end = at + max(digits, fewestDigits);
  for (let next = end, rest = <u32>number; next > at; rest /= 10) store<u8>(--next, 0x30 + (rest % 10));
  return end;
}

function printName(step: FormatStep, name: u32, at: usize): usize {
  let length: u32 = 0;
  for (let letter = letterOf(step, name, 0); letter; letter = letterOf(step, name, length))
    store<u8>(at + length++, letter);
  return at + length;
}

function printOffset(offset: i64, at: usize): usize {
  const start = prependOffset(offset, at + MAX_STEP_BYTES);
  const length = at + MAX_STEP_BYTES - start;
  for (let index: u32 = 0; index < length; index++) store<u8>(at + index, load<u8>(start + index));
  return at + length;
}

/** The number that a step prints, or the number of its name. */
function numberOf(step: FormatStep, date: i64, civil: i64, seconds: u32, nanoseconds: u32): i64 {
  const field = <i32>step.field;
  if (field === FormatField.Year) return yearOf(civil);
  if (field === FormatField.Month) return monthOf(civil);
  if (field === FormatField.Day) return dayOf(civil);
  if (field === FormatField.Hour) return seconds / 3600;
  if (field === FormatField.Minute) return (seconds / 60) % 60;
  if (field === FormatField.Second) return seconds % 60;
  if (field === FormatField.Fraction) return nanoseconds / unitOfFraction(step.size);
  if (field === FormatField.YearOfCentury) return abs(yearOf(civil)) % 100;
  if (field === FormatField.HourOfTwelve) return ((seconds / 3600 + 11) % 12) + 1;
  if (field === FormatField.Meridiem) return seconds / 43_200;
  if (field === FormatField.MonthName) return monthOf(civil) - 1;
  if (field === FormatField.Weekday || field === FormatField.DayName) return weekdayOf(date + 1);
  if (field === FormatField.IsoWeekday) return weekdayOf(date) + 1;
  if (field === FormatField.IsoYear) return partOf(DatePart.IsoYear, date);
  if (field === FormatField.IsoWeek) return partOf(DatePart.IsoWeek, date);
  const daysPassed = date - startOfMonth(yearOf(civil), 1);
  if (field === FormatField.DayOfYear) return daysPassed + 1;
  return (daysPassed + 7 - weekdayOf(date + <i64>(field === FormatField.WeekFromSunday))) / 7;
}

function printTimestamp(steps: usize, stepCount: u32, timestamp: i64, offset: i64, isFine: bool, start: usize): usize {
  if (abs(timestamp) === INFINITE_TIMESTAMP) return printWord(timestamp < 0 ? '-infinity' : 'infinity', start);
  const microseconds = isFine ? timestamp / 1000 - <i64>(timestamp % 1000 < 0) : timestamp;
  const date = dateOfTimestamp(microseconds);
  const civil = civilOf(date);
  const time = microseconds - date * MICROSECONDS_PER_DAY;
  const seconds = <u32>(time / 1_000_000);
  const nanoseconds = <u32>((time - <i64>seconds * 1_000_000) * 1000 + (isFine ? timestamp - microseconds * 1000 : 0));
  let at = start;
  for (let index: u32 = 0; index < stepCount; index++) {
    const step = stepAt(steps, index);
    if (step.field === FormatField.Literal) {
      store<u8>(at++, step.size);
      continue;
    }
    if (step.field === FormatField.Offset) {
      at = printOffset(offset, at);
      continue;
    }
    const number = <i32>numberOf(step, date, civil, seconds, nanoseconds);
    if (<i32>step.field >= FormatField.MonthName) at = printName(step, number, at);
    else at = printNumber(number, step.isPadded ? step.size : 1, at);
  }
  return at;
}

/** The microseconds for which what the steps print stays the same. It divides a day. */
function periodOf(steps: usize, stepCount: u32): i64 {
  let period = MICROSECONDS_PER_DAY;
  for (let index: u32 = 0; index < stepCount; index++) {
    const field = <i32>stepAt(steps, index).field;
    if (field === FormatField.Fraction) return 1;
    if (field === FormatField.Second) period = min(period, 1_000_000);
    else if (field === FormatField.Minute) period = min(period, 60_000_000);
    else if (field === FormatField.Hour || field === FormatField.HourOfTwelve || field === FormatField.Meridiem)
      period = min(period, 3_600_000_000);
  }
  return period;
}

/**
 * The steps hold no zone. The timestamps are the local times of `instants`, or are those very values. `bytes` has room
 * for `MAX_STEP_BYTES` for each step of each row. Timestamps that `areFine` count nanoseconds.
 */
export function printTimestamps(
  steps: usize,
  stepCount: u32,
  timestamps: usize,
  instants: usize,
  areFine: bool,
  count: u32,
  bytes: usize,
  out: usize,
): void {
  const period = areFine ? 1 : periodOf(steps, stepCount);
  // Rows often come in the order of time, and then most fall in the period of the one before.
  let periodStart: i64 = 0;
  let lastOffset: i64 = 0;
  let start = bytes;
  for (let row: u32 = 0; row < count; row++) {
    const timestamp = load<i64>(timestamps + (row << 3));
    const offset = timestamp - load<i64>(instants + (row << 3));
    if (
      row > 0 &&
      offset === lastOffset &&
      timestamp >= periodStart &&
      <u64>(timestamp - periodStart) < <u64>period &&
      timestamp !== INFINITE_TIMESTAMP
    ) {
      v128.store(out + (row << 4), v128.load(out + ((row - 1) << 4)));
      continue;
    }
    const end = printTimestamp(steps, stepCount, timestamp, offset, areFine, start);
    lastOffset = offset;
    makeString(viewAt(out, row), start, end - start);
    start = end;
    const past = timestamp % period;
    const isMoment = timestamp >= FIRST_TIMESTAMP && timestamp < INFINITE_TIMESTAMP;
    periodStart = isMoment ? timestamp - past - (past < 0 ? period : 0) : INFINITE_TIMESTAMP;
  }
}
