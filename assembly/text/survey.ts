import { isValid } from '../vector/bitmap';
import { bytesOf, viewAt } from '../vector/string-view';
import { byteAt, COLON, COMMA, digitAt, isWord, PERIOD, PLUS, skipSpaces, trimSpaces } from './characters';
import { namedDouble } from './double';
import { Moment, scanMoment, scanTime } from './moment';
import { Numeral, scanNumeral, skipSign } from './numeral';

// Ways to read a text, as bits. Date pattern i has the bit `READS_AS_DATE << i`.
export const READS_AS_BOOLEAN: u32 = 1 << 0;
export const READS_AS_BIGINT: u32 = 1 << 1;
export const READS_WITH_POINT: u32 = 1 << 2;
export const READS_WITH_COMMA: u32 = 1 << 3;
/** An integer of up to 38 digits. */
export const READS_AS_WIDE_INTEGER: u32 = 1 << 4;
/** Any of the last four. */
export const READS_AS_NUMBER: u32 = 0x1e;
export const READS_AS_TIME: u32 = 1 << 5;
/** The value reads by the option `timestampformat`, which another kernel tries. */
export const READS_AS_FORMATTED: u32 = 1 << 6;
export const READS_AS_DATE: u32 = 1 << 7;

// What some value of a column has shown, as bits.
export const SAW_VALUE: u32 = 1 << 0;
export const SAW_NUMERAL: u32 = 1 << 1;
export const SAW_TIME: u32 = 1 << 2;
/** A decimal mark that cannot be a thousands separator. */
export const SAW_SURE_MARK: u32 = 1 << 3;
/** A date or a timestamp with no zone. */
export const SAW_LOCAL: u32 = 1 << 4;
/** Only spaces, which are NULL in any column but one of text. */
export const SAW_SPACES: u32 = 1 << 5;

/** Beyond these, such as 12345-1-2, text is more likely a code than a date. */
const FIRST_DAY_OF_YEAR_1: i64 = -719_162;
const FIRST_DAY_OF_YEAR_10000: i64 = 2_932_897;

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

function numberReadings(survey: ColumnSurvey, row: u32, start: usize, end: usize): u32 {
  const numeral = survey.numeral;
  let readings = READS_WITH_POINT;
  if (!scanNumeral(numeral, start, end, PERIOD)) {
    if (!scanNumeral(numeral, start, end, COMMA)) {
      return namedDouble(start, end) !== 0 ? READS_WITH_POINT | READS_WITH_COMMA : 0;
    }
    readings = READS_WITH_COMMA;
  }
  survey.seen |= SAW_NUMERAL;
  const digitsAt = skipSign(start, end);
  const startsWithZero = load<u8>(digitsAt) === 0x30;
  if (!numeral.hasMark) readings |= READS_WITH_COMMA;
  else if (numeral.exponent === -3 && end - digitsAt - 5 <= 2 && !startsWithZero) noteDoubt(survey, row);
  else survey.seen |= SAW_SURE_MARK;
  if (survey.isDeclared) return readings;

  // Postal codes, telephone numbers and the like.
  const isCode = (startsWithZero && digitAt(digitsAt + 1, end) <= 9) || byteAt(start, end) === PLUS;
  if (isCode || numeral.hasUnderscore) return 0;
  const fitsBigint = numeral.digitCount <= 19 && numeral.digits <= <u64>i64.MAX_VALUE + <u64>numeral.isNegative;
  if (!fitsDouble(numeral, end)) readings = 0;
  if (numeral.isWhole && numeral.digitCount <= 38) readings |= READS_AS_WIDE_INTEGER;
  return numeral.isWhole && fitsBigint ? readings | READS_AS_BIGINT : readings;
}

function dateReadings(survey: ColumnSurvey, row: u32, start: usize, end: usize): u32 {
  const moment = survey.moment;
  let readings: u32 = 0;
  let days: i64 = 0;
  for (let left = survey.readings / READS_AS_DATE; left; left &= left - 1) {
    const pattern = load<usize>(survey.datePatterns + (ctz(left) << 2));
    if (!scanMoment(moment, start, end, pattern, survey.isDeclared !== 0)) continue;
    const isOrdinary = moment.days >= FIRST_DAY_OF_YEAR_1 && moment.days < FIRST_DAY_OF_YEAR_10000;
    if (!survey.isDeclared && (moment.hasNanoseconds || !isOrdinary)) continue;
    if (!moment.hasZone) survey.seen |= SAW_LOCAL;
    if (moment.hasTime) survey.seen |= SAW_TIME;
    if (readings && days !== moment.days) noteDoubt(survey, row);
    days = moment.days;
    readings |= READS_AS_DATE << ctz(left);
  }
  return readings;
}

/** Only as in 09:30:00, since 9:30 may be a score or minutes and seconds. It has no zone, which TIME would drop. */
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

/** Rules out each reading that some value does not suit, or would lose information by. */
export function surveyValues(survey: ColumnSurvey, views: usize, validity: usize, count: u32): void {
  survey.doubtfulRow = -1;
  for (let row: u32 = 0; row < count && survey.readings; row++) {
    if (!isValid(validity, row)) continue;
    const view = viewAt(views, row);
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
    if (readings & wanted || !survey.isDeclared) survey.readings = (readings | READS_AS_FORMATTED) & wanted;
    survey.seen |= SAW_VALUE;
  }
}
