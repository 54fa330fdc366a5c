import { high64, less128, low64, negate128, overflow128 } from '../scalar/int128';
import { OUT_OF_RANGE, timestampOf } from '../time/shift';
import { hasKnownZone, instantOfText, Zones } from '../time/zone';
import { isValid, putBit } from '../vector/bitmap';
import { bytesOf, StringView, viewAt } from '../vector/string-view';
import { byteAt, isWord, MINUS, skipSpaces, trimSpaces } from './characters';
import { isInfinityWord, namedDouble, nearestDouble } from './double';
import { prefixedInteger, scaledMagnitude, tooLarge } from './exact-number';
import { MICROSECONDS_PER_DAY, Moment, readPlainDate, scanMoment, scanTime } from './moment';
import { Numeral, scanNumeral } from './numeral';
import { shortNumber } from './short-number';

export enum TextSyntax {
  Boolean,
  Integer,
  Decimal,
  Double,
  Date,
  Timestamp,
  TimestampTz,
  Time,
  TimestampNs,
}

/** What to make of text, and room to work in. */
@unmanaged
export class TextParser {
  /** The range of an integer or a DECIMAL, as magnitudes. */
  greatestPositive: v128;
  greatestNegative: v128;
  syntax: TextSyntax;
  /** The bytes that a result takes. */
  width: u32;
  scale: i32;
  decimalMark: u32;
  datePattern: usize;
  /** A cast to BOOLEAN allows no spaces around the word, as the others do. */
  trimsBooleans: u32;
  /** This is set when the kernel stops at a valid DOUBLE that it cannot round. */
  isDeferred: u32;
  numeral: Numeral;
  moment: Moment;
  zones: Zones;
}

function parseBoolean(at: usize, end: usize, out: usize): bool {
  const isTrue =
    isWord(at, end, 'true') ||
    isWord(at, end, 't') ||
    isWord(at, end, '1') ||
    isWord(at, end, 'yes') ||
    isWord(at, end, 'y');
  store<i32>(out, <i32>isTrue);
  return (
    isTrue ||
    isWord(at, end, 'false') ||
    isWord(at, end, 'f') ||
    isWord(at, end, '0') ||
    isWord(at, end, 'no') ||
    isWord(at, end, 'n')
  );
}

function parseExactNumber(parser: TextParser, at: usize, end: usize, out: usize): bool {
  const numeral = parser.numeral;
  const scale = parser.scale;
  let magnitude = tooLarge();
  if (scanNumeral(numeral, at, end, parser.decimalMark)) magnitude = inline.always(scaledMagnitude(numeral, at, scale));
  else if (parser.syntax === TextSyntax.Integer) magnitude = prefixedInteger(at, end);
  const greatest = numeral.isNegative ? parser.greatestNegative : parser.greatestPositive;
  // With their top bits flipped, magnitudes compare as signed numbers.
  if (less128(v128.xor(greatest, overflow128()), v128.xor(magnitude, overflow128()))) return false;
  const value = numeral.isNegative ? negate128(magnitude) : magnitude;
  if (parser.width === 4) store<u32>(out, <u32>low64(value));
  else if (parser.width === 8) store<u64>(out, low64(value));
  else v128.store(out, value);
  return true;
}

function parseDouble(parser: TextParser, at: usize, end: usize, out: usize): bool {
  const numeral = parser.numeral;
  if (!scanNumeral(numeral, at, end, parser.decimalMark)) {
    store<f64>(out, namedDouble(at, end));
    return load<f64>(out) !== 0;
  }
  const magnitude = nearestDouble(numeral);
  store<f64>(out, numeral.isNegative ? -magnitude : magnitude);
  parser.isDeferred = <u32>isNaN(magnitude);
  return !isNaN(magnitude);
}

function parseMoment(parser: TextParser, at: usize, end: usize, out: usize): bool {
  const moment = parser.moment;
  const isDate = parser.syntax === TextSyntax.Date;
  const infinity = isDate ? <i64>i32.MAX_VALUE : i64.MAX_VALUE;
  const usesOffset = parser.syntax === TextSyntax.TimestampTz;
  let value: i64 = 0;
  if (scanMoment(moment, at, end, parser.datePattern, usesOffset)) {
    const days = moment.days;
    value = isDate ? days : timestampOf(days, moment.microseconds);
    if (usesOffset) value = instantOfText(parser.zones, moment, value);
    if (value === OUT_OF_RANGE || (moment.zoneNameLength && !hasKnownZone(parser.zones, moment))) return false;
    if (parser.syntax === TextSyntax.TimestampNs) {
      const nanoseconds = value * 1000 + moment.nanoseconds;
      if (abs(value) > infinity / 1000 + 1 || (nanoseconds ^ value) < 0 || nanoseconds === i64.MIN_VALUE) return false;
      value = nanoseconds;
    }
    if (abs(value) >= infinity) return false;
  } else {
    const isNegative = byteAt(at, end) === MINUS;
    if (isInfinityWord(at + <usize>isNegative, end)) value = isNegative ? -infinity : infinity;
    else if (!isWord(at, end, 'epoch')) return false;
  }
  if (isDate) store<i32>(out, <i32>value);
  else store<i64>(out, value);
  return true;
}

/** A date before the time is dropped. */
function parseTime(parser: TextParser, at: usize, end: usize, out: usize): bool {
  const moment = parser.moment;
  const isTime = scanTime(moment, at, end);
  if (!isTime && !(scanMoment(moment, at, end, 0) && hasKnownZone(parser.zones, moment))) return false;
  store<i64>(out, isTime ? moment.microseconds : moment.microseconds % MICROSECONDS_PER_DAY);
  return true;
}

function parseValue(parser: TextParser, view: StringView, out: usize): bool {
  const bytes = bytesOf(view);
  const length = view.length;
  const syntax = parser.syntax;
  const start = inline.always(skipSpaces(bytes, bytes + length));
  const end = inline.always(trimSpaces(start, bytes + length));
  if (syntax === TextSyntax.Boolean)
    return (parser.trimsBooleans !== 0 || end - start === length) && parseBoolean(start, end, out);
  if (syntax === TextSyntax.Double) return parseDouble(parser, start, end, out);
  if (syntax === TextSyntax.Time) return parseTime(parser, start, end, out);
  return syntax < TextSyntax.Double ? parseExactNumber(parser, start, end, out) : parseMoment(parser, start, end, out);
}

/** Parses rows for as long as they are short numbers in range, or NULL, and returns the first that is not. */
function parseShortNumbers(parser: TextParser, views: usize, validity: usize, row: u32, count: u32, out: usize): u32 {
  const greatest = high64(parser.greatestPositive)
    ? <u64>i64.MAX_VALUE
    : min<u64>(low64(parser.greatestPositive), i64.MAX_VALUE);
  const decimalMark = parser.decimalMark;
  const scale = parser.scale;
  const width = parser.width;
  for (; row < count; row++) {
    if (!isValid(validity, row)) continue;
    const view = viewAt(views, row);
    const value = inline.always(shortNumber(view, decimalMark, scale));
    if (<u64>value > greatest) break;
    if (width === 4) store<i32>(out + (row << 2), <i32>value);
    else store<i64>(out + (row << 3), value);
  }
  return row;
}

/** The same for dates as in 2024-03-25. */
function parsePlainDates(moment: Moment, views: usize, validity: usize, row: u32, count: u32, out: usize): u32 {
  for (; row < count; row++) {
    if (!isValid(validity, row)) continue;
    const view = viewAt(views, row);
    const at = changetype<usize>(view) + 4;
    if (view.length !== 10 || !inline.always(readPlainDate(moment, at))) break;
    store<i32>(out + (row << 2), <i32>moment.days);
  }
  return row;
}

/**
 * Parses the rows from `first` up to `count`, and returns the row that it stopped at, or -1. With `orNull`, a row that
 * fails loses its bit in `validity` instead. NULL rows of `out` are left as they are.
 */
export function parseValues(
  parser: TextParser,
  views: usize,
  validity: usize,
  first: u32,
  count: u32,
  orNull: bool,
  out: usize,
): i32 {
  parser.isDeferred = 0;
  const isExact = (parser.syntax === TextSyntax.Integer || parser.syntax === TextSyntax.Decimal) && parser.width <= 8;
  const isIsoDate =
    parser.syntax === TextSyntax.Date && (!parser.datePattern || load<u8>(parser.datePattern, 1) === 0x46);
  for (let row = first; row < count; row++) {
    if (isExact) row = parseShortNumbers(parser, views, validity, row, count, out);
    else if (isIsoDate) row = parsePlainDates(parser.moment, views, validity, row, count, out);
    if (row === count || !isValid(validity, row)) continue;
    const view = viewAt(views, row);
    const target = out + row * parser.width;
    if (inline.always(parseValue(parser, view, target))) continue;
    if (!orNull || parser.isDeferred) return row;
    putBit(validity, row, 0);
  }
  return -1;
}
