import { isValid, putBit } from '../vector/bitmap';
import { bytesOf, viewAt } from '../vector/string-view';
import { byteAt, isWord, MINUS, skipSpaces, trimSpaces } from './characters';
import { isInfinityWord, namedDouble, nearestDouble } from './double';
import { Magnitude, scaleNumeral, scanPrefixedInteger } from './exact-number';
import { MICROSECONDS_PER_DAY, Moment, scanMoment } from './moment';
import { Numeral, scanNumeral } from './numeral';

export enum TextSyntax {
  Boolean,
  Integer,
  Decimal,
  Double,
  Date,
  Timestamp,
}

/** What to make of text, and room to work in. */
@unmanaged
export class TextParser {
  /** The greatest integer or DECIMAL, in 128 bits. */
  greatestLow: u64;
  greatestHigh: u64;
  syntax: TextSyntax;
  /** The bytes that a result takes. */
  width: u32;
  scale: i32;
  decimalMark: u32;
  datePattern: usize;
  /** Set when the kernel stops at a valid DOUBLE that it cannot round. */
  isDeferred: u32;
  numeral: Numeral;
  magnitude: Magnitude;
  moment: Moment;
}

/** The first and last days that a TIMESTAMP reaches. */
const FIRST_TIMESTAMP_DAY: i64 = -106_751_991;
const LAST_TIMESTAMP_DAY: i64 = 106_751_991;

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
  const magnitude = parser.magnitude;
  const isInteger = parser.syntax === TextSyntax.Integer;
  const isRead = scanNumeral(numeral, at, end, parser.decimalMark)
    ? scaleNumeral(magnitude, numeral, at, parser.scale)
    : isInteger && scanPrefixedInteger(magnitude, at, end);
  const low = magnitude.low;
  const high = magnitude.high;
  const isNegative = numeral.isNegative;
  // An integer reaches one further below zero than above.
  const greatestLow = parser.greatestLow + <u64>(isInteger && isNegative);
  if (!isRead || (high === parser.greatestHigh ? low > greatestLow : high > parser.greatestHigh)) return false;
  const value = isNegative ? -low : low;
  if (parser.width === 4) store<u32>(out, <u32>value);
  else store<u64>(out, value);
  if (parser.width === 16) store<u64>(out, isNegative ? ~high + <u64>(low === 0) : high, 8);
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
  let value: i64 = 0;
  if (scanMoment(moment, at, end, parser.datePattern)) {
    const days = moment.days;
    value = isDate ? days : days * MICROSECONDS_PER_DAY + moment.microseconds;
    if (!isDate && (days < FIRST_TIMESTAMP_DAY || days > LAST_TIMESTAMP_DAY || (days > 0 && value < 0))) return false;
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

function parseValue(parser: TextParser, bytes: usize, length: u32, out: usize): bool {
  const syntax = parser.syntax;
  if (syntax === TextSyntax.Boolean) return parseBoolean(bytes, bytes + length, out);
  const start = inline.always(skipSpaces(bytes, bytes + length));
  const end = inline.always(trimSpaces(start, bytes + length));
  if (syntax === TextSyntax.Double) return parseDouble(parser, start, end, out);
  return syntax < TextSyntax.Double ? parseExactNumber(parser, start, end, out) : parseMoment(parser, start, end, out);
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
  for (let row = first; row < count; row++) {
    const view = viewAt(views, row);
    if (!isValid(validity, row) || parseValue(parser, bytesOf(view), view.length, out + row * parser.width)) continue;
    if (!orNull || parser.isDeferred) return row;
    putBit(validity, row, 0);
  }
  return -1;
}
