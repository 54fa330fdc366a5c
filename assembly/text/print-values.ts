import { loadNarrow } from '../scalar/exact-format';
import { civilOf, dateOfTimestamp, dayOf, monthOf, yearOf } from '../time/calendar';
import { OUT_OF_RANGE } from '../time/shift';
import { localTimeOf, useZoneOf, Zones } from '../time/zone';
import { isValid } from '../vector/bitmap';
import { makeString, StringView, viewAt } from '../vector/string-view';
import { COLON, MINUS, PERIOD, PLUS, SPACE } from './characters';
import { MICROSECONDS_PER_DAY } from './moment';
import { TextSyntax } from './parse-values';

/** The room for one value's text. */
export const PRINTED_BYTES: u32 = 48;

/** How many more bits the fraction of a DOUBLE has than that of a FLOAT. */
const EXTRA_DOUBLE_BITS: u64 = 29;
const ZERO: u32 = 0x30;
const TRUE_LETTERS: u64 = 0x65757274;
const FALSE_LETTERS: u64 = 0x65736c6166;

// Each `prepend` writes before `end`, and returns where its text starts.

function prependByte(byte: u32, end: usize): usize {
  store<u8>(end - 1, byte);
  return end - 1;
}

function prependDigits(number: u64, fewestDigits: u32, end: usize): usize {
  let at = end;
  let rest = number;
  // Only 32-bit division by a constant is fast.
  if (rest >> 32) {
    rest /= 1_000_000_000;
    return prependDigits(rest, max<i32>(fewestDigits - 9, 0), prependDigits(number - rest * 1_000_000_000, 9, end));
  }
  for (let small = <u32>rest; small || end - at < fewestDigits; ) {
    const tens = small / 10;
    store<u8>(--at, ZERO + small - tens * 10);
    small = tens;
  }
  return at;
}

function prependExact(value: i64, scale: u32, fewestDigits: u32, end: usize): usize {
  let at = prependDigits(abs(value), fewestDigits, end);
  if (scale) {
    const point = end - scale - 1;
    for (let digit = --at; digit < point; digit++) store<u8>(digit, load<u8>(digit, 1));
    store<u8>(point, PERIOD);
  }
  return value < 0 ? prependByte(MINUS, at) : at;
}

/** Writes a separator and two digits. */
function prependField(separator: u32, number: u32, end: usize): usize {
  store<u16>(end - 2, (ZERO + number / 10) | ((ZERO + (number % 10)) << 8));
  return prependByte(separator, end - 2);
}

/** Writes an offset from UTC, as in -03, +05:30 and -04:56:02. It is at most `MAX_STEP_BYTES` long. */
export function prependOffset(offset: i64, end: usize): usize {
  const seconds = <u32>(abs(offset) / 1_000_000);
  let at = end;
  if (seconds % 60) at = prependField(COLON, seconds % 60, at);
  if (seconds % 3600) at = prependField(COLON, (seconds / 60) % 60, at);
  return prependField(offset < 0 ? MINUS : PLUS, seconds / 3600, at);
}

/** Gives 0 for a date outside the years 1 to 9999. */
function prependDate(date: i64, end: usize): usize {
  const civil = civilOf(date);
  if (yearOf(civil) < 1 || yearOf(civil) > 9999) return 0;
  return prependDigits(
    yearOf(civil),
    4,
    prependField(MINUS, <u32>monthOf(civil), prependField(MINUS, <u32>dayOf(civil), end)),
  );
}

function prependTime(time: i64, nanoseconds: u32, end: usize): usize {
  const seconds = <u32>(time / 1_000_000);
  let fraction = <u32>(time - <i64>seconds * 1_000_000) * 1000 + nanoseconds;
  let at = end;
  if (fraction) {
    let digits: u32 = nanoseconds ? 9 : 6;
    if (!nanoseconds) fraction /= 1000;
    for (; fraction % 10 === 0; fraction /= 10) digits--;
    at = prependByte(PERIOD, prependDigits(fraction, digits, at));
  }
  return prependDigits(
    seconds / 3600,
    2,
    prependField(COLON, (seconds / 60) % 60, prependField(COLON, seconds % 60, at)),
  );
}

/**
 * Prints the fewest digits that tell the value from its neighbours, by Steele and White's method. It gives up on
 * magnitudes for which that needs more than 64 bits, and on a FLOAT whose last digit rests on a tie.
 */
function printDouble(value: f64, isFloat: bool, room: usize, view: StringView): bool {
  const magnitude = abs(value);
  const limit = isFloat ? 1e6 : 1e15;
  if (!(limit > magnitude && (magnitude >= 1e-3 || magnitude === 0))) return false;
  const point = room + (PRINTED_BYTES >> 1);
  let start = prependDigits(<u64>magnitude, 1, point);
  if (reinterpret<i64>(value) < 0) start = prependByte(MINUS, start);
  store<u8>(point, PERIOD);
  let end = point + 1;
  // The fraction that is left is `rest / 2 ** shift`, and `margin` is half the way to a neighbour in the same unit.
  const bits = reinterpret<u64>(magnitude);
  let shift = magnitude === 0 ? <u64>1 : 1076 - (bits >> 52);
  let rest = ((((bits << 12) >> 12) | ((<u64>1) << 52)) << 1) & (((<u64>1) << shift) - 1);
  for (let margin = (<u64>5) << (isFloat && rest ? EXTRA_DOUBLE_BITS : 0), isLast = false; !isLast; margin *= 5) {
    const one = (<u64>1) << --shift;
    let digit = <u32>((rest * 5) >> shift);
    rest = (rest * 5) & (one - 1);
    isLast = rest < margin || one - rest < margin;
    if (isLast && isFloat && rest << 1 === one) return false;
    if (isLast && (rest << 1) + (digit & 1) > one) digit++;
    store<u8>(end++, ZERO + digit);
  }
  makeString(view, start, end - start);
  return true;
}

/**
 * The cast to VARCHAR, with `PRINTED_BYTES` at `bytes` for each row. An exact number has at least `fewestDigits`. It
 * leaves out the rows with unusual values, lists them in `otherRows`, and returns their number. Only a TIMESTAMPTZ has
 * `zones`, and the same in all rows.
 */
export function printValues(
  syntax: TextSyntax,
  isFloat: bool,
  width: u32,
  scale: u32,
  fewestDigits: u32,
  zones: Zones,
  values: usize,
  validity: usize,
  count: u32,
  bytes: usize,
  out: usize,
  otherRows: usize,
): u32 {
  let others: u32 = 0;
  if (changetype<usize>(zones)) useZoneOf(zones, 0);
  for (let row: u32 = 0; row < count; row++) {
    const room = bytes + row * PRINTED_BYTES;
    const end = room + PRINTED_BYTES;
    const value = width === 16 ? load<i64>(values + (row << 4)) : loadNarrow(values, width, row);
    let start: usize = 0;
    if (!isValid(validity, row)) {
      start = end;
    } else if (syntax === TextSyntax.Integer || syntax === TextSyntax.Decimal) {
      const isNarrow = width < 16 || load<i64>(values + (row << 4), 8) === value >> 63;
      if (isNarrow) start = prependExact(value, scale, fewestDigits, end);
    } else if (syntax === TextSyntax.Double) {
      if (printDouble(reinterpret<f64>(value), isFloat, room, viewAt(out, row))) continue;
    } else if (syntax === TextSyntax.Boolean) {
      store<u64>(end - 8, value ? TRUE_LETTERS << 32 : FALSE_LETTERS << 24);
      start = end - (value ? 4 : 5);
    } else if (syntax === TextSyntax.Date) {
      start = prependDate(value, end);
    } else if (syntax === TextSyntax.Time) {
      start = prependTime(value, 0, end);
    } else {
      const isFine = syntax === TextSyntax.TimestampNs && abs(value) !== i64.MAX_VALUE;
      const local = changetype<usize>(zones) ? localTimeOf(zones, value) : value;
      const microseconds = isFine ? value / 1000 - <i64>(value % 1000 < 0) : local;
      const nanoseconds = isFine ? <u32>(value - microseconds * 1000) : 0;
      const date = dateOfTimestamp(microseconds);
      const hasOffset = syntax === TextSyntax.TimestampTz && local !== OUT_OF_RANGE;
      const zone = hasOffset ? prependOffset(local - value, end) : end;
      start = prependDate(
        date,
        prependByte(SPACE, prependTime(microseconds - date * MICROSECONDS_PER_DAY, nanoseconds, zone)),
      );
    }
    if (start) makeString(viewAt(out, row), start, end - start);
    else store<u32>(otherRows + (others++ << 2), row);
  }
  return others;
}
