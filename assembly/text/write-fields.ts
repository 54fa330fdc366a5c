import { isCloser, isOpener } from '../json/characters';
import { skipValue } from '../json/skip';
import { copyBytes } from '../memory/bytes';
import { isValid } from '../vector/bitmap';
import { bytesOf, StringView, stringsEqual, viewAt } from '../vector/string-view';
import { CARRIAGE_RETURN, COLON, COMMA, LINE_FEED, TAB } from './characters';
import { isBlank } from './csv-records';
import { namedDouble } from './double';
import { APOSTROPHE, isFormula } from './formula';

export enum Quoting {
  /** A field is quoted only where a CSV reader needs that. */
  CsvAsNeeded,
  /** The same, and an apostrophe goes before what a spreadsheet would take for a formula. */
  CsvGuarded,
  JsonString,
  /** Numbers and booleans go bare, but JSON has no way to write `nan` and `inf` other than as strings. */
  JsonLiteral,
  /** The text is minified JSON already. */
  Json,
}

/** How one column is written. */
@unmanaged
export class FieldStyle {
  /** Goes before each field: a separator, or a key. */
  prefix: StringView;
  nullText: StringView;
  /** This text takes the field's place in a row that is all NULL. */
  nullRowText: StringView;
  quoting: Quoting;
  delimiter: u32;
  quote: u32;
  /** Whether it is the only column, so that no separator in the file shows a reader which one is meant. */
  isAlone: u32;
  /** Whether every value goes in quotes. */
  quotesAll: u32;
}

const BACKSLASH: u32 = 0x5c;
const DOUBLE_QUOTE: u32 = 0x22;
const SEMICOLON: u32 = 0x3b;
const BAR: u32 = 0x7c;
const BYTE_ORDER_MARK: u32 = 0xbfbbef;

/** Each of the `put` functions counts from `length` on, and writes only if there is an `out`. */
function put(byte: u32, out: usize, length: u32): u32 {
  if (out) store<u8>(out + length, byte);
  return length + 1;
}

function putString(text: StringView, out: usize, length: u32): u32 {
  if (out) copyBytes(out + length, bytesOf(text), text.length);
  return length + text.length;
}

/** Whether a reader would split the bare text, skip it as an empty row, or take it for NULL or a byte-order mark. */
function needsQuotes(style: FieldStyle, text: StringView): bool {
  const bytes = bytesOf(text);
  const end = bytes + text.length;
  if (isBlank(bytes, end, style.delimiter) || stringsEqual(text, style.nullText)) return true;
  if ((text.prefix & 0xffffff) === BYTE_ORDER_MARK) return true;
  for (let at = bytes; at < end; at++) {
    const byte = <u32>load<u8>(at);
    if (byte === style.delimiter || byte === style.quote || byte === LINE_FEED || byte === CARRIAGE_RETURN) return true;
    if (style.isAlone && (byte === COMMA || byte === SEMICOLON || byte === TAB || byte === BAR)) return true;
  }
  return false;
}

function putCsv(style: FieldStyle, text: StringView, out: usize, start: u32): u32 {
  const bytes = bytesOf(text);
  const quote = style.quote;
  const isGuarded = style.quoting === Quoting.CsvGuarded && isFormula(bytes, bytes + text.length);
  if (!isGuarded && !style.quotesAll && !needsQuotes(style, text)) return putString(text, out, start);
  let length = put(quote, out, start);
  for (let index = -(<i32>isGuarded); index < <i32>text.length; index++) {
    const byte = index < 0 ? APOSTROPHE : <u32>load<u8>(bytes + index);
    length = put(byte, out, byte === quote ? put(quote, out, length) : length);
  }
  return put(quote, out, length);
}

function hexDigit(nibble: u32): u32 {
  return nibble + (nibble < 10 ? 0x30 : 0x57);
}

/** All control characters are escaped, beyond those that JSON demands, so that none can steer a terminal. */
function putJsonString(bytes: usize, byteCount: u32, isEscaped: bool, out: usize, start: u32): u32 {
  let length = put(DOUBLE_QUOTE, out, start);
  for (let index: u32 = 0; index < byteCount; index++) {
    let byte = <u32>load<u8>(bytes + index);
    const isHighControl = byte === 0xc2 && <u32>load<u8>(bytes + index, 1) < 0xa0;
    if (isHighControl) byte = load<u8>(bytes + ++index);
    const letter = byte === 0x0a ? 0x6e : byte === 0x0d ? 0x72 : byte === 0x09 ? 0x74 : 0;
    if (letter || (!isEscaped && (byte === DOUBLE_QUOTE || byte === BACKSLASH))) {
      length = put(letter ? letter : byte, out, put(BACKSLASH, out, length));
    } else if (byte < 0x20 || byte === 0x7f || isHighControl) {
      // The four bytes of \u00.
      if (out) store<u32>(out + length, 0x3030755c);
      length = put(hexDigit(byte & 15), out, put(hexDigit(byte >> 4), out, length + 4));
    } else {
      length = put(byte, out, length);
    }
  }
  return put(DOUBLE_QUOTE, out, length);
}

/** A DECIMAL that has only a fraction is written as `.5`, and JSON wants a digit before the point. */
function putJsonLiteral(text: StringView, out: usize, start: u32): u32 {
  const bytes = bytesOf(text);
  const firstDigit = <u32>(load<u8>(bytes) === 0x2d);
  let length = start;
  for (let index: u32 = 0; index < text.length; index++) {
    const byte = <u32>load<u8>(bytes + index);
    length = put(byte, out, index === firstDigit && byte === 0x2e ? put(0x30, out, length) : length);
  }
  return length;
}

/** Here too, NaN and the infinities become strings. */
function putJson(text: StringView, out: usize, length: u32): u32 {
  let at = bytesOf(text);
  for (const end = at + text.length; at < end; ) {
    const byte = <u32>load<u8>(at);
    const isMark = byte === COMMA || byte === COLON || isOpener(byte) || isCloser(byte);
    const after = isMark ? at + 1 : skipValue(at, end);
    if (byte === DOUBLE_QUOTE) length = putJsonString(at + 1, after - at - 2, true, out, length);
    else if (!isMark && namedDouble(at, after) !== 0) length = putJsonString(at, after - at, true, out, length);
    else for (; at < after; at++) length = put(load<u8>(at), out, length);
    at = after;
  }
  return length;
}

function putField(style: FieldStyle, text: StringView, out: usize, length: u32): u32 {
  if (style.quoting <= Quoting.CsvGuarded) return putCsv(style, text, out, length);
  if (style.quoting === Quoting.Json) return putJson(text, out, length);
  // Only `nan` and `inf` end in a letter after the e of `true` and `false`.
  const isBare = style.quoting === Quoting.JsonLiteral && load<u8>(bytesOf(text) + text.length - 1) <= 0x65;
  return isBare ? putJsonLiteral(text, out, length) : putJsonString(bytesOf(text), text.length, false, out, length);
}

/** Adds the rows in which a column has a value to the bitmap `filled`. */
export function markFilledRows(validity: usize, count: u32, filled: usize): void {
  for (let byte: u32 = 0; byte << 3 < count; byte++)
    store<u8>(filled + byte, validity ? load<u8>(filled + byte) | load<u8>(validity + byte) : 0xff);
}

/**
 * Adds one column to each row's text, which ends at its 32-bit place in `ends`. With an `out` of 0 it only measures.
 * `filled` has the rows in which any column has a value.
 */
export function appendFields(
  style: FieldStyle,
  texts: usize,
  validity: usize,
  filled: usize,
  count: u32,
  ends: usize,
  out: usize,
): void {
  for (let row: u32 = 0; row < count; row++) {
    const start = putString(style.prefix, out, load<u32>(ends + (row << 2)));
    const end = isValid(validity, row)
      ? putField(style, viewAt(texts, row), out, start)
      : putString(isValid(filled, row) ? style.nullText : style.nullRowText, out, start);
    store<u32>(ends + (row << 2), end);
  }
}

/** Turns the rows' lengths into their starts, and gives the total. */
export function lengthsToStarts(lengths: usize, count: u32): f64 {
  let total: u64 = 0;
  for (let row: u32 = 0; row < count; row++) {
    const length = load<u32>(lengths + (row << 2));
    store<u32>(lengths + (row << 2), <u32>total);
    total += length;
  }
  return <f64>total;
}
