import { putBit } from '../vector/bitmap';
import { makeString, StringView, stringsEqual, viewAt } from '../vector/string-view';
import { byteAt, SPACE } from './characters';
import { SEARCH_BYTES, Search, TextCursor } from './cursor';

/** Why `splitRecords` returned. */
export enum CsvStop {
  Full,
  /** The bytes ran out. */
  Starved,
  /** The bytes ran out inside quotes. */
  OpenQuote,
  TextAfterQuote,
  /** The record has another number of fields. Its views are written and `at` is past it, but it is not counted. */
  Ragged,
}

@unmanaged
export class CsvCursor extends TextCursor {
  delimiter: u32;
  /** The quote is above 255 if there is none, and so is `comment`. */
  quote: u32;
  /** The quote itself, unless another byte takes the meaning from a quote inside quotes. */
  escape: u32;
  comment: u32;
  fieldCount: u32;
  /** The fields that get a view. Those after them must be empty, and a column without a field is NULL. */
  columnCount: u32;
  /** Whether a record of bare separators is a row, if it has the right number of them. */
  keepsBlankRows: u32;
  /** Whether a short record is a row, with NULL for the rest. */
  padsRows: u32;
  /** Whether an unquoted field loses the spaces around it. */
  trimsFields: u32;
  /** A field with one of these texts is NULL, unless it is quoted and `keepsQuoted` is set. */
  nullTexts: usize;
  nullTextCount: u32;
  keepsQuoted: u32;
  /** Whether a quoted formula loses the apostrophe that a writer put before it. */
  unescapesFormulas: u32;
  /** This is set when a field is NULL. Its view then has the length `NULL_FIELD_LENGTH`. */
  hasNulls: u32;
  /** What `splitPlainFields` last found. */
  plainCount: u32;
  shortestPlain: u32;
  stop: CsvStop;
  /** The position of the quoted field at `stopAt`. For a ragged record, which starts there, its number of fields. */
  stopField: u32;
}

export const NULL_FIELD_LENGTH: u32 = 0xffffffff;

export function skipPadding(at: usize, end: usize, delimiter: u32): usize {
  while (byteAt(at, end) === SPACE && delimiter !== SPACE) at++;
  return at;
}

/** Copies the text without the escapes before quotes and other escapes, and returns the new length. */
export function unescapeField(cursor: CsvCursor, source: usize, length: u32): u32 {
  let written: u32 = 0;
  for (let at = source, end = source + length; at < end; at++) {
    const next = byteAt(at + 1, end);
    at += <usize>(<u32>load<u8>(at) === cursor.escape && (next === cursor.quote || next === cursor.escape));
    store<u8>(source + cursor.mirrorOffset + written++, load<u8>(at));
  }
  return written;
}

export function markNull(cursor: CsvCursor, view: StringView): void {
  view.length = NULL_FIELD_LENGTH;
  cursor.hasNulls = 1;
}

export function markIfNull(cursor: CsvCursor, view: StringView): void {
  for (let text: u32 = 0; text < cursor.nullTextCount; text++) {
    if (stringsEqual(view, viewAt(cursor.nullTexts, text))) markNull(cursor, view);
  }
}

export function startsPlainly(byte: u32, quote: u32): bool {
  return byte !== quote && byte !== SPACE;
}

/**
 * Splits up to `maxCount` fields, for as long as they are unquoted and end with a separator, and returns where the next
 * starts. That is nearly all of most files, and a loop without calls keeps its state in registers.
 */
export function splitPlainFields(cursor: CsvCursor, at: usize, view: usize, stride: u32, maxCount: u32): usize {
  const end = cursor.end;
  const delimiter = cursor.delimiter;
  const quote = cursor.quote;
  const delimiters = i8x16.splat(<i8>delimiter);
  let searched = at - SEARCH_BYTES;
  let stops: u64 = 0;
  let shortest = u32.MAX_VALUE;
  let count: u32 = 0;
  for (; count < maxCount && startsPlainly(load<u8>(at), quote); count++, view += stride) {
    while (!stops) {
      searched += SEARCH_BYTES;
      stops = Search.manyStops(searched, end, delimiters);
    }
    const stop = searched + <usize>ctz(stops);
    if (stop === end || <u32>load<u8>(stop) !== delimiter) break;
    inline.always(makeString(changetype<StringView>(view), at, stop - at));
    shortest = min<u32>(shortest, stop - at);
    stops &= stops - 1;
    at = stop + 1;
  }
  cursor.plainCount = count;
  cursor.shortestPlain = shortest;
  return at;
}

/** Turns the marks of one column's NULLs into `validity`, and returns whether there are any. */
export function markNullFields(views: usize, count: u32, validity: usize): bool {
  let hasNulls = false;
  for (let row: u32 = 0; row < count; row++) {
    if ((row & 63) === 0) store<u64>(validity + (row >> 3), u64.MAX_VALUE);
    if (viewAt(views, row).length !== NULL_FIELD_LENGTH) continue;
    v128.store(views + (row << 4), i32x4.splat(0));
    putBit(validity, row, 0);
    hasNulls = true;
  }
  return hasNulls;
}
