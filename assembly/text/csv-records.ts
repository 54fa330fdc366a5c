import { putBit } from '../vector/bitmap';
import { makeString, StringView, stringsEqual, viewAt } from '../vector/string-view';
import { byteAt, CARRIAGE_RETURN, LINE_FEED, SPACE, TAB } from './characters';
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
  /** Above 255 for none, like `comment`. */
  quote: u32;
  /** The quote itself, unless another byte takes the meaning from a quote inside quotes. */
  escape: u32;
  comment: u32;
  fieldCount: u32;
  /** The fields that get a view. Those after them must be empty. */
  columnCount: u32;
  /** Whether a record of bare separators is a row, if it has the right number of them. */
  keepsBlankRows: u32;
  /** Whether a short record is a row, with NULL for the rest. */
  padsRows: u32;
  /** A field with one of these texts is NULL, unless it is quoted and `keepsQuoted` is set. */
  nullTexts: usize;
  nullTextCount: u32;
  keepsQuoted: u32;
  /** Set when a field is NULL. Its view then has the length `NULL_FIELD_LENGTH`. */
  hasNulls: u32;
  stop: CsvStop;
  /** The position of the quoted field at `stopAt`. For a ragged record, which starts there, its number of fields. */
  stopField: u32;
}

export const NULL_FIELD_LENGTH: u32 = 0xffffffff;

function skipPadding(at: usize, end: usize, delimiter: u32): usize {
  while (byteAt(at, end) === SPACE && delimiter !== SPACE) at++;
  return at;
}

/** Copies the text without the escapes before quotes and other escapes, and returns the new length. */
function unescapeField(cursor: CsvCursor, source: usize, length: u32): u32 {
  let written: u32 = 0;
  for (let at = source, end = source + length; at < end; at++) {
    const next = byteAt(at + 1, end);
    at += <usize>(<u32>load<u8>(at) === cursor.escape && (next === cursor.quote || next === cursor.escape));
    store<u8>(source + cursor.mirrorOffset + written++, load<u8>(at));
  }
  return written;
}

function markNull(cursor: CsvCursor, view: StringView): void {
  view.length = NULL_FIELD_LENGTH;
  cursor.hasNulls = 1;
}

function markIfNull(cursor: CsvCursor, view: StringView): void {
  for (let text: u32 = 0; text < cursor.nullTextCount; text++) {
    if (stringsEqual(view, viewAt(cursor.nullTexts, text))) markNull(cursor, view);
  }
}

function isBlank(at: usize, end: usize, delimiter: u32): bool {
  for (; at < end; at++) {
    const byte = <u32>load<u8>(at);
    if (byte !== delimiter && byte !== SPACE && byte !== TAB) return false;
  }
  return true;
}

function stopAt(cursor: CsvCursor, stop: CsvStop, at: usize, line: u32, field: u32): void {
  cursor.stop = stop;
  cursor.stopAt = at;
  cursor.stopLine = line;
  cursor.stopField = field;
}

/**
 * Splits whole records into string views, and returns how many. Column c starts at `views + c * stride`, and `lines`
 * gets the line that each row starts on. A quote is special only at the start of a field, spaces aside.
 */
export function splitRecords(cursor: CsvCursor, maxRows: u32, views: usize, stride: u32, lines: usize): u32 {
  const end = cursor.end;
  const delimiter = cursor.delimiter;
  const quote = cursor.quote;
  const columnCount = cursor.columnCount;
  const delimiters = i8x16.splat(<i8>delimiter);
  const escaper = cursor.escape;
  // Few fields are as short as the text of a NULL.
  let nullBound: u32 = 0;
  for (let text: u32 = 0; text < cursor.nullTextCount; text++)
    nullBound = max(nullBound, viewAt(cursor.nullTexts, text).length + 1);
  let rows: u32 = 0;
  cursor.stop = CsvStop.Starved;
  cursor.hasNulls = 0;
  while (rows < maxRows) {
    const recordStart = cursor.at;
    if (recordStart >= end) return rows;
    if (<u32>load<u8>(recordStart) === cursor.comment) {
      if (skipLines(cursor, 1)) continue;
      return rows;
    }
    let at = recordStart;
    let line = cursor.line;
    let field: u32 = 0;
    let surplus: u32 = 0;
    let terminator: u32;
    // The separators and line ends from `at` on, among the bytes from `searched`. Each is found once.
    let searched = at - SEARCH_BYTES;
    let stops: u64 = 0;
    do {
      let start = at;
      let length: u32;
      const opening = inline.always(skipPadding(at, end, delimiter));
      const isQuoted = byteAt(opening, end) === quote;
      const fieldLine = line;
      if (isQuoted) {
        let hasEscapes = false;
        for (at = opening + 1; ; at++) {
          at = Search.stopOrNewline(at, end, i8x16.splat(<i8>quote), i8x16.splat(<i8>escaper));
          if (at === end) {
            stopAt(cursor, CsvStop.OpenQuote, opening, fieldLine, field);
            return rows;
          }
          const byte = <u32>load<u8>(at);
          const next = byteAt(at + 1, end);
          if (byte === escaper && (next === quote || next === escaper)) {
            hasEscapes = true;
            at++;
          } else if (byte === quote) break;
          else if (byte !== escaper) line += <u32>(byte === LINE_FEED || next !== LINE_FEED);
        }
        start = opening + 1;
        length = at - start;
        if (hasEscapes) {
          length = unescapeField(cursor, start, length);
          start += cursor.mirrorOffset;
        }
        at = inline.always(skipPadding(at + 1, end, delimiter));
        searched = at + 1 - SEARCH_BYTES;
        stops = 0;
      } else {
        while (!stops) {
          searched += SEARCH_BYTES;
          stops = Search.manyStops(searched, end, delimiters);
        }
        at = searched + <usize>ctz(stops);
        stops &= stops - 1;
        length = at - start;
      }
      terminator = select<u32>(load<u8>(at), LINE_FEED, at < end);
      if (isQuoted && terminator !== delimiter && terminator !== LINE_FEED && terminator !== CARRIAGE_RETURN) {
        stopAt(cursor, CsvStop.TextAfterQuote, opening, fieldLine, field);
        return rows;
      }
      if (field < columnCount) {
        const view = viewAt(views + field * stride, rows);
        inline.always(makeString(view, start, length));
        if (length < nullBound && !(isQuoted && cursor.keepsQuoted)) markIfNull(cursor, view);
      } else surplus |= length;
      field++;
      at++;
    } while (terminator === delimiter);

    const isCarriageReturn = terminator === CARRIAGE_RETURN;
    if (at + <usize>isCarriageReturn > end && !cursor.isLast) return rows;
    const recordLine = cursor.line;
    cursor.at = min(at + <usize>(isCarriageReturn && byteAt(at, end) === LINE_FEED), end);
    cursor.line = line + 1;
    const fits = field === cursor.fieldCount && !surplus;
    if (!(fits && cursor.keepsBlankRows) && isBlank(recordStart, at - 1, delimiter)) continue;
    if (cursor.padsRows && field < cursor.fieldCount && !surplus) {
      for (; field < columnCount; field++) markNull(cursor, viewAt(views + field * stride, rows));
    } else if (!fits) {
      stopAt(cursor, CsvStop.Ragged, recordStart, recordLine, field);
      return rows;
    }
    store<u32>(lines + (rows++ << 2), recordLine);
  }
  cursor.stop = CsvStop.Full;
  return rows;
}

/** Passes up to `count` whole lines, whatever is in them, and returns how many. */
export function skipLines(cursor: CsvCursor, count: u32): u32 {
  const end = cursor.end;
  let skipped: u32 = 0;
  for (; skipped < count && cursor.at < end; skipped++) {
    const at = Search.stopOrNewline(cursor.at, end, i8x16.splat(<i8>LINE_FEED), i8x16.splat(<i8>LINE_FEED));
    const isCarriageReturn = byteAt(at, end) === CARRIAGE_RETURN;
    if (at + <usize>isCarriageReturn >= end && !cursor.isLast) break;
    cursor.at = min(at + 1 + <usize>(isCarriageReturn && byteAt(at + 1, end) === LINE_FEED), end);
    cursor.line++;
  }
  return skipped;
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
