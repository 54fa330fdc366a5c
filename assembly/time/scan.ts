import { isFatal } from '../scalar/convert';
import { byteAt, isWord, lowerCase, MINUS, SPACE, skipSpaces, trimSpaces } from '../text/characters';
import { Moment, readNumber, readOffset, readZoneName, setDate, skipByte, startScan } from '../text/moment';
import { isValid } from '../vector/bitmap';
import { bytesOf, viewAt } from '../vector/string-view';
import { INFINITE_TIMESTAMP, startOfMonth, weekdayOf } from './calendar';
import { FormatField, FormatStep, letterOf, nameCount, stepAt, unitOfFraction } from './format';
import { OUT_OF_RANGE, timestampOf } from './shift';
import { instantOfText, Zones } from './zone';

/** The number of the name, in any case, or -1. */
function readName(moment: Moment, step: FormatStep): i32 {
  for (let name: u32 = 0; name < nameCount(step.field); name++) {
    let length: u32 = 0;
    let letter = letterOf(step, name, 0);
    while (letter && lowerCase(letter) === lowerCase(byteAt(moment.at + length, moment.end)))
      letter = letterOf(step, name, ++length);
    if (letter) continue;
    moment.at += length;
    return name;
  }
  return -1;
}

/** A space stands for any white space. */
function readLiteral(moment: Moment, byte: u32): bool {
  if (byte !== SPACE) return skipByte(moment, byte);
  const start = moment.at;
  moment.at = skipSpaces(start, moment.end);
  return moment.at > start;
}

/** Negative if the text does not match. */
function readStep(moment: Moment, step: FormatStep): i32 {
  if (step.field === FormatField.Literal) return <i32>readLiteral(moment, step.size) - 1;
  if (step.field === FormatField.Offset) {
    moment.hasZone = true;
    return <i32>readOffset(moment) - 1;
  }
  if (step.field === FormatField.Zone) return <i32>readZoneName(moment) - 1;
  return <i32>step.field >= FormatField.MonthName ? readName(moment, step) : readNumber(moment, 1, step.size);
}

/** Checks the fields whose errors would not show in the finished date and time. */
function isInRange(field: i32, number: i32): bool {
  if (field === FormatField.HourOfTwelve) return number >= 1 && number <= 12;
  if (field === FormatField.IsoWeekday) return number >= 1 && number <= 7;
  if (field >= FormatField.IsoWeek && field <= FormatField.WeekFromMonday)
    return number >= <i32>(field === FormatField.IsoWeek) && number <= 53;
  return field !== FormatField.Weekday || number <= 6;
}

/** `counting` is the field that the week was read by. `weekday` is from 0 for Sunday, or -1 for the week's first day. */
function dateInWeek(counting: i32, year: i32, week: i32, weekday: i32): i64 {
  const lead = <i32>(counting === FormatField.WeekFromSunday);
  // The first week has the 4th of January by ISO's rule, and the 7th by the others.
  const inFirstWeek = startOfMonth(year, 1) + (counting === FormatField.IsoWeek ? 3 : 6);
  return inFirstWeek - weekdayOf(inFirstWeek + lead) + (week - 1) * 7 + (weekday < 0 ? 0 : (weekday + 6 + lead) % 7);
}

function scanTimestamp(moment: Moment, steps: usize, stepCount: u32): i64 {
  let year = -1;
  let isoYear = -1;
  let month = -1;
  let counting = -1;
  let week = 1;
  let weekday = -1;
  let day = -1;
  let dayOfYear = -1;
  let hour = 0;
  let minute = 0;
  let second = 0;
  let nanosecond = 0;
  let meridiem = -1;
  for (let index: u32 = 0; index < stepCount; index++) {
    const step = stepAt(steps, index);
    const field = <i32>step.field;
    const start = moment.at;
    const number = readStep(moment, step);
    if (number < 0 || !isInRange(field, number)) return OUT_OF_RANGE;
    if (field === FormatField.Year) year = number;
    else if (field === FormatField.YearOfCentury) year = number + (number >= 69 ? 1900 : 2000);
    else if (field === FormatField.Month) month = number;
    else if (field === FormatField.MonthName) month = number + 1;
    else if (field === FormatField.Day) day = number;
    else if (field === FormatField.DayOfYear) dayOfYear = number;
    else if (field === FormatField.Hour || field === FormatField.HourOfTwelve) hour = number;
    else if (field === FormatField.Minute) minute = number;
    else if (field === FormatField.Second) second = number;
    else if (field === FormatField.Fraction) nanosecond = number * unitOfFraction(moment.at - start);
    else if (field === FormatField.Meridiem) meridiem = number;
    else if (field === FormatField.IsoYear) isoYear = number;
    else if (field === FormatField.Weekday || field === FormatField.IsoWeekday || field === FormatField.DayName)
      weekday = number % 7;
    else if (field >= FormatField.IsoWeek && field <= FormatField.WeekFromMonday) {
      if (counting >= 0) return OUT_OF_RANGE;
      counting = field;
      week = number;
    }
  }
  // A month or a day takes precedence over a week. ISO's weeks go only with its years.
  const hasDate = month >= 0 || day >= 0;
  if (counting < 0 && isoYear >= 0 && year < 0) counting = FormatField.IsoWeek;
  const isIso = counting === FormatField.IsoWeek;
  if (!hasDate && counting >= 0 && (dayOfYear >= 0 || (isIso ? year : isoYear) >= 0)) return OUT_OF_RANGE;
  if (year < 0) year = isoYear >= 0 && !hasDate ? isoYear : 1900;
  moment.nanoseconds = nanosecond % 1000;
  const isTime = hour <= (meridiem < 0 ? 23 : 12) && minute < 60 && second < 60;
  const isDate = setDate(moment, year, month < 0 ? 1 : month, day < 0 ? 1 : day) && dayOfYear !== 0 && dayOfYear <= 366;
  if (!isTime || !isDate || skipSpaces(moment.at, moment.end) !== moment.end) return OUT_OF_RANGE;
  if (meridiem >= 0) hour = (hour % 12) + meridiem * 12;
  if (dayOfYear >= 0 && day < 0) moment.days = startOfMonth(year, 1) + dayOfYear - 1;
  else if (counting >= 0 && !hasDate) moment.days = dateInWeek(counting, year, week, weekday);
  return timestampOf(moment.days, <i64>((hour * 60 + minute) * 60 + second) * 1_000_000 + nanosecond / 1000);
}

/** Reads the words `epoch`, `infinity` and `-infinity`, which every format accepts. */
function namedTimestamp(start: usize, end: usize): i64 {
  const isNegative = byteAt(start, end) === MINUS;
  if (isWord(start + <usize>isNegative, end, 'infinity')) return isNegative ? -INFINITE_TIMESTAMP : INFINITE_TIMESTAMP;
  return isWord(start, end, 'epoch') ? 0 : OUT_OF_RANGE;
}

/**
 * Returns the row that does not match, or -1. With `orNull`, such a row becomes NULL. Results that `areFine` count
 * nanoseconds.
 */
export function scanTimestamps(
  steps: usize,
  stepCount: u32,
  moment: Moment,
  zones: Zones,
  areFine: bool,
  views: usize,
  validity: usize,
  orNull: bool,
  count: u32,
  out: usize,
): i32 {
  for (let row: u32 = 0; row < count; row++) {
    let timestamp: i64 = 0;
    if (isValid(validity, row)) {
      const view = viewAt(views, row);
      const end = bytesOf(view) + view.length;
      const start = skipSpaces(bytesOf(view), end);
      startScan(moment, start, end);
      timestamp = instantOfText(zones, moment, scanTimestamp(moment, steps, stepCount));
      if (timestamp === OUT_OF_RANGE) timestamp = namedTimestamp(start, trimSpaces(start, end));
      else if (areFine)
        timestamp = abs(timestamp) < i64.MAX_VALUE / 1000 ? timestamp * 1000 + moment.nanoseconds : OUT_OF_RANGE;
    }
    if (timestamp === OUT_OF_RANGE && isFatal(validity, row, orNull)) return row;
    store<i64>(out + (row << 3), timestamp);
  }
  return -1;
}
