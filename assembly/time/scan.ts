import { isFatal } from '../scalar/convert';
import { byteAt, lowerCase, SPACE, skipSpaces } from '../text/characters';
import { Moment, readNumber, readOffset, readUtcName, setDate, skipByte, startScan } from '../text/moment';
import { isValid } from '../vector/bitmap';
import { bytesOf, viewAt } from '../vector/string-view';
import { startOfMonth } from './calendar';
import { FormatField, FormatStep, letterOf, nameCount, stepAt, unitOfFraction } from './format';
import { OUT_OF_RANGE, timestampOf } from './shift';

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
  if (step.field === FormatField.Offset) return <i32>readOffset(moment) - 1;
  if (step.field === FormatField.Zone) return <i32>readUtcName(moment) - 1;
  return <i32>step.field >= FormatField.MonthName ? readName(moment, step) : readNumber(moment, 1, step.size);
}

/** Checks the fields whose errors would not show in the finished date and time. */
function isInRange(field: i32, number: i32): bool {
  if (field === FormatField.HourOfTwelve) return number >= 1 && number <= 12;
  if (field === FormatField.IsoWeekday) return number >= 1 && number <= 7;
  return field !== FormatField.Weekday || number <= 6;
}

function scanTimestamp(moment: Moment, steps: usize, stepCount: u32): i64 {
  let year = 1900;
  let month = 1;
  let day = -1;
  let dayOfYear = -1;
  let hour = 0;
  let minute = 0;
  let second = 0;
  let microsecond = 0;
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
    else if (field === FormatField.Fraction) microsecond = (number * unitOfFraction(moment.at - start)) / 1000;
    else if (field === FormatField.Meridiem) meridiem = number;
  }
  const isTime = hour <= (meridiem < 0 ? 23 : 12) && minute < 60 && second < 60;
  const isDate = setDate(moment, year, month, day < 0 ? 1 : day) && dayOfYear !== 0 && dayOfYear <= 366;
  if (!isTime || !isDate || skipSpaces(moment.at, moment.end) !== moment.end) return OUT_OF_RANGE;
  if (meridiem >= 0) hour = (hour % 12) + meridiem * 12;
  const date = dayOfYear < 0 || day >= 0 ? moment.days : startOfMonth(year, 1) + dayOfYear - 1;
  return timestampOf(date, <i64>((hour * 60 + minute) * 60 + second) * 1_000_000 + microsecond - moment.offset);
}

/** The steps hold no weeks. Returns the row that does not match, or -1. With `orNull`, such a row becomes NULL. */
export function scanTimestamps(
  steps: usize,
  stepCount: u32,
  moment: Moment,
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
      startScan(moment, skipSpaces(bytesOf(view), end), end);
      timestamp = scanTimestamp(moment, steps, stepCount);
    }
    if (timestamp === OUT_OF_RANGE && isFatal(validity, row, orNull)) return row;
    store<i64>(out + (row << 3), timestamp);
  }
  return -1;
}
