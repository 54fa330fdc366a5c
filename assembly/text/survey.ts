import { isValid } from '../vector/bitmap';
import { bytesOf, compareBytes, StringView, viewAt } from '../vector/string-view';
import {
  byteAt,
  COLON,
  COMMA,
  digitAt,
  isWord,
  PERIOD,
  PLUS,
  SLASH,
  skipDigits,
  skipSpaces,
  trimSpaces,
} from './characters';
import { namedDouble } from './double';
import { tidyFigure } from './figure';
import { Moment, readNumber, readPlainDate, scanMoment, scanTime, startScan } from './moment';
import { tidyNamedDate } from './named-date';
import { findWord, MAX_UNTIDY_BYTES, Notation } from './notation';
import { Numeral, scanNumeral, skipSign } from './numeral';
import { shortNumber } from './short-number';

// Ways to read a text, as bits. Date pattern i has the bit `READS_AS_DATE << i`.
export const READS_AS_BOOLEAN: u32 = 1 << 0;
/** A number with this decimal mark, or with none. */
export const READS_WITH_POINT: u32 = 1 << 1;
export const READS_WITH_COMMA: u32 = 1 << 2;
export const READS_AS_BIGINT: u32 = 1 << 3;
/** An integer of up to 38 digits. */
export const READS_AS_WIDE_INTEGER: u32 = 1 << 4;
export const READS_AS_DOUBLE: u32 = 1 << 5;
/** The five readings above that are numbers, as one mask. */
export const READS_AS_NUMBER: u32 = 0x3e;
export const READS_AS_TIME: u32 = 1 << 6;
/** The value reads by the option `timestampformat`, which another kernel tries. */
export const READS_AS_FORMATTED: u32 = 1 << 7;
export const READS_AS_DATE: u32 = 1 << 8;

// What some value of a column has shown, as bits.
export const SAW_VALUE: u32 = 1 << 0;
/** A number in digits, which could not as well be a code. */
export const SAW_NUMERAL: u32 = 1 << 1;
export const SAW_TIME: u32 = 1 << 2;
/** A mark that could stand before a fraction or between thousands, as in 1.234. */
export const SAW_DOUBTFUL_POINT: u32 = 1 << 3;
export const SAW_DOUBTFUL_COMMA: u32 = 1 << 4;
/** A number in a notation with decimal commas, which could not as well be a rising pair such as 1,2. */
export const SAW_NO_PAIR: u32 = 1 << 5;
/** A date or a timestamp with no zone. */
export const SAW_LOCAL: u32 = 1 << 6;
export const SAW_OFFSET: u32 = 1 << 7;
export const SAW_NANOSECONDS: u32 = 1 << 8;
/** A date beyond the range of TIMESTAMP_NS. */
export const SAW_DISTANT_DATE: u32 = 1 << 9;
/** A value had only spaces, or was a placeholder such as `NA`. Both are NULL in any column but one of text. */
export const SAW_SPACES: u32 = 1 << 10;
export const SAW_PLACEHOLDER: u32 = 1 << 11;
/** A whole number after a plus sign, which is a telephone number unless the column has `SAW_SIGN` too. */
export const SAW_PLUS: u32 = 1 << 12;
/** A minus sign, or a plus sign before a fraction. */
export const SAW_SIGN: u32 = 1 << 13;
/** A doubtful number that ends in a zero, as 12,500 does. */
export const SAW_FINAL_ZERO: u32 = 1 << 14;
/** A whole number of three digits. */
export const SAW_HUNDREDS: u32 = 1 << 15;

/** A date outside these days, such as 12345-1-2, is more likely a code. */
const FIRST_DAY_OF_YEAR_1: i64 = -719_162;
const FIRST_DAY_OF_YEAR_10000: i64 = 2_932_897;
const NANOSECOND_DAYS: i64 = 106_750;
/** The letters of %F and %y. */
const ISO_DATE: u8 = 0x46;
const SHORT_YEAR: u8 = 0x79;
const NO_MARK: u32 = 256;

/** What is known of a column of text so far. */
@unmanaged
export class ColumnSurvey {
  /** The readings that suit every value. */
  readings: u32;
  seen: u32;
  /** The type is given. So a reading may round, and a value that suits none is left for the conversion to report. */
  isDeclared: u32;
  /** The addresses of the date patterns. */
  datePatterns: usize;
  /** The first row of the latest call that could mean two things, such as 1/2/2024 or 1.234, or -1. */
  doubtfulRow: i32;
  /**
   * While day and month could be swapped, these hold a bit for each first and each second number seen, and the range of
   * the days.
   */
  firstNumbers: u32;
  secondNumbers: u32;
  firstDay: i32;
  lastDay: i32;
  notation: Notation;
  /** Room for one tidied value. */
  tidied: usize;
  numeral: Numeral;
  moment: Moment;
}

function noteDoubt(survey: ColumnSurvey, row: u32): void {
  if (survey.doubtfulRow < 0) survey.doubtfulRow = row;
}

/** Programs print doubles with up to 19 digits. Any more, or a whole part that would be rounded, is another thing. */
function fitsDouble(numeral: Numeral, end: usize): bool {
  let digitCount = numeral.digitCount;
  if (numeral.isWhole) return digitCount <= 16 && numeral.digits <= (<u64>1) << 53;
  const wholeDigits = digitCount + numeral.exponent;
  if (digitCount && (wholeDigits > 308 || wholeDigits < -307)) return false;
  while (digitCount > 17 && load<u8>(--end) === 0x30) digitCount--;
  return digitCount <= (wholeDigits > 15 ? 17 : 19);
}

/** The types that hold the numeral which was just scanned from this text, together with `marks`. */
function numeralReadings(survey: ColumnSurvey, start: usize, end: usize, marks: u32): u32 {
  const numeral = survey.numeral;
  if (numeral.isWhole && numeral.digitCount === 3) survey.seen |= SAW_HUNDREDS;
  if (survey.isDeclared) return marks;
  const digitsAt = skipSign(start, end);
  // Leading zeros mark a postal code or the like.
  const isCode = load<u8>(digitsAt) === 0x30 && digitAt(digitsAt + 1, end) <= 9;
  const hasPlus = load<u8>(start) === PLUS;
  if (isCode || numeral.hasUnderscore || (hasPlus && !survey.notation.thousands)) return 0;
  survey.seen |= select<u32>(hasPlus && numeral.isWhole ? SAW_PLUS : SAW_SIGN, 0, digitsAt > start);
  const fitsBigint = numeral.digitCount <= 19 && numeral.digits <= <u64>i64.MAX_VALUE + <u64>numeral.isNegative;
  let readings = fitsDouble(numeral, end) ? READS_AS_DOUBLE : 0;
  if (numeral.isWhole && numeral.digitCount <= 38) readings |= READS_AS_WIDE_INTEGER;
  if (numeral.isWhole && fitsBigint) readings |= READS_AS_BIGINT;
  return readings ? readings | marks : 0;
}

function isRisingPair(start: usize, end: usize): bool {
  const comma = skipDigits(start, end);
  const length = comma - start;
  const rest = end - comma - 1;
  if (!length || load<u8>(start) === 0x30 || byteAt(comma + 1, end) === 0x30) return false;
  return rest > length || (rest === length && compareBytes(start, length, comma + 1, rest) < 0);
}

/** The readings of the text with one decimal mark, whose bit is `reading`. */
function markedReadings(survey: ColumnSurvey, start: usize, end: usize, mark: u32, reading: u32): u32 {
  if (!(survey.readings & reading)) return 0;
  if (scanNumeral(survey.numeral, start, end, mark)) {
    survey.seen |= SAW_NUMERAL | (mark === COMMA && !isRisingPair(start, end) ? SAW_NO_PAIR : 0);
    return numeralReadings(survey, start, end, reading);
  }
  const tidied = survey.tidied;
  const length = end - start <= MAX_UNTIDY_BYTES ? tidyFigure(survey.notation, start, end, mark, tidied) : 0;
  if (!length || !scanNumeral(survey.numeral, tidied, tidied + length, mark)) return 0;
  if (!survey.notation.mayBeCode) survey.seen |= SAW_NUMERAL | (mark === COMMA ? SAW_NO_PAIR : 0);
  return numeralReadings(survey, tidied, tidied + length, reading);
}

function numberReadings(survey: ColumnSurvey, row: u32, start: usize, end: usize): u32 {
  const numeral = survey.numeral;
  const eitherMark = READS_WITH_POINT | READS_WITH_COMMA;
  // Nearly every number is plain, and can mean only one thing.
  if (scanNumeral(numeral, start, end, PERIOD) && (numeral.exponent !== -3 || !(survey.readings & READS_WITH_COMMA))) {
    const marks = numeral.hasMark ? READS_WITH_POINT : eitherMark;
    survey.seen |= SAW_NUMERAL;
    return marks & survey.readings ? inline.always(numeralReadings(survey, start, end, marks)) : 0;
  }
  if (namedDouble(start, end) !== 0) return eitherMark | READS_AS_DOUBLE;
  const withPoint = markedReadings(survey, start, end, PERIOD, READS_WITH_POINT);
  const hasPoint = numeral.hasMark;
  const withComma = markedReadings(survey, start, end, COMMA, READS_WITH_COMMA);
  if (withPoint && withComma && hasPoint !== numeral.hasMark) {
    noteDoubt(survey, row);
    survey.seen |= (hasPoint ? SAW_DOUBTFUL_POINT : SAW_DOUBTFUL_COMMA) | (numeral.digits % 10 ? 0 : SAW_FINAL_ZERO);
  }
  return withPoint | withComma;
}

/** A date with a short year and no leading zeros is more likely a version or a score, such as 1.2.10 or 3-1-12. */
function mayBeVersion(pattern: usize, start: usize, end: usize): bool {
  const hasShortYear = load<u8>(pattern, 1) === SHORT_YEAR || load<u8>(pattern, 7) === SHORT_YEAR;
  return (
    hasShortYear && load<u8>(pattern, 2) !== SLASH && (digitAt(start + 2, end) <= 9 || digitAt(start + 5, end) <= 9)
  );
}

function scanDate(survey: ColumnSurvey, start: usize, end: usize, pattern: usize): bool {
  if (scanMoment(survey.moment, start, end, pattern, true)) return true;
  if (load<u8>(pattern, 1) !== ISO_DATE || !survey.notation.months || end - start > MAX_UNTIDY_BYTES) return false;
  const length = tidyNamedDate(survey.notation, start, end, survey.tidied);
  return length > 0 && scanMoment(survey.moment, survey.tidied, survey.tidied + length, pattern, true);
}

/** Keeps what can show that the dates are the firsts of their months. */
function noteSwappable(survey: ColumnSurvey, start: usize, end: usize, days: i32): void {
  const moment = survey.moment;
  survey.firstDay = survey.firstNumbers ? min(survey.firstDay, days) : days;
  survey.lastDay = survey.firstNumbers ? max(survey.lastDay, days) : days;
  startScan(moment, start, end);
  survey.firstNumbers |= 1 << readNumber(moment, 1, 2);
  moment.at++;
  survey.secondNumbers |= 1 << readNumber(moment, 1, 2);
}

function dateReadings(survey: ColumnSurvey, row: u32, start: usize, end: usize): u32 {
  const moment = survey.moment;
  let readings: u32 = 0;
  let days: i64 = 0;
  for (let left = survey.readings / READS_AS_DATE; left; left &= left - 1) {
    const pattern = load<usize>(survey.datePatterns + (ctz(left) << 2));
    if (!inline.always(scanDate(survey, start, end, pattern))) continue;
    const isOrdinary = moment.days >= FIRST_DAY_OF_YEAR_1 && moment.days < FIRST_DAY_OF_YEAR_10000;
    if (!survey.isDeclared && (moment.zoneNameLength || !isOrdinary)) continue;
    if (load<u8>(pattern, 1) !== ISO_DATE && survey.notation.months && mayBeVersion(pattern, start, end)) continue;
    survey.seen |=
      (moment.hasZone ? 0 : SAW_LOCAL) |
      (moment.hasTime ? SAW_TIME : 0) |
      (moment.offset ? SAW_OFFSET : 0) |
      (moment.hasNanoseconds ? SAW_NANOSECONDS : 0) |
      (abs(moment.days) > NANOSECOND_DAYS ? SAW_DISTANT_DATE : 0);
    if (readings && days !== moment.days) noteDoubt(survey, row);
    days = moment.days;
    readings |= READS_AS_DATE << ctz(left);
  }
  if (readings & (readings - 1)) noteSwappable(survey, start, end, <i32>days);
  return readings;
}

/**
 * Whether the text is written as in 09:30:00, since 9:30 may be a score or minutes and seconds. It must have no zone,
 * which TIME would drop.
 */
function isClockTime(moment: Moment, start: usize, end: usize): bool {
  let at = start + 8;
  if (byteAt(at, end) === PERIOD) for (at++; digitAt(at, end) <= 9; ) at++;
  return (
    at === end &&
    byteAt(start + 5, end) === COLON &&
    scanTime(moment, start, end) &&
    !moment.hasNanoseconds &&
    !moment.offset
  );
}

/** Whether ten bytes are a date as in 2024-03-25, which every type of timestamp holds. */
function isNearDate(moment: Moment, view: StringView): bool {
  const bytes = bytesOf(view);
  return inline.always(readPlainDate(moment, bytes)) && abs(moment.days) <= NANOSECOND_DAYS;
}

/** Rules out each reading that some value does not suit, or would lose information by. */
export function surveyValues(survey: ColumnSurvey, views: usize, validity: usize, count: u32): void {
  survey.doubtfulRow = -1;
  const startsWithIso = load<u8>(load<usize>(survey.datePatterns), 1) === ISO_DATE;
  for (let row: u32 = 0; row < count && survey.readings; row++) {
    if (!isValid(validity, row)) continue;
    const view = viewAt(views, row);
    // Most whole numbers are short and plain, and suit every type of number.
    const mayBeWhole = survey.readings & READS_AS_BIGINT && (view.prefix & 0xff) !== 0x30;
    if (mayBeWhole && inline.always(shortNumber(view, NO_MARK, 0)) >= 0) {
      survey.readings &= READS_AS_NUMBER | READS_AS_FORMATTED;
      survey.seen |= SAW_VALUE | SAW_NUMERAL | select<u32>(SAW_HUNDREDS, 0, view.length === 3);
      continue;
    }
    if (survey.readings === READS_AS_DATE && startsWithIso && view.length === 10 && isNearDate(survey.moment, view)) {
      survey.seen |= SAW_VALUE | SAW_LOCAL;
      continue;
    }
    const bytes = bytesOf(view);
    const bytesEnd = bytes + view.length;
    const start = inline.always(skipSpaces(bytes, bytesEnd));
    const end = inline.always(trimSpaces(start, bytesEnd));
    if (start === end && view.length > 0) {
      survey.seen |= SAW_SPACES;
      continue;
    }
    const wanted = survey.readings;
    let readings: u32 = 0;
    if (wanted & READS_AS_BOOLEAN && (isWord(start, end, 'true') || isWord(start, end, 'false')))
      readings = READS_AS_BOOLEAN;
    if (wanted & READS_AS_TIME && isClockTime(survey.moment, start, end)) readings |= READS_AS_TIME;
    if (wanted & READS_AS_NUMBER) readings |= numberReadings(survey, row, start, end);
    if (wanted >= READS_AS_DATE) readings |= dateReadings(survey, row, start, end);
    if (!(readings & wanted) && findWord(survey.notation.placeholders, start, end) >= 0) {
      survey.seen |= SAW_PLACEHOLDER;
      continue;
    }
    if (readings & wanted || !survey.isDeclared) survey.readings = (readings | READS_AS_FORMATTED) & wanted;
    survey.seen |= SAW_VALUE;
  }
}
