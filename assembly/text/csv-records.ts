import { putBit } from '../vector/bitmap';
import { makeString, StringView, stringsEqual, viewAt } from '../vector/string-view';
import { byteAt, CARRIAGE_RETURN, LINE_FEED, SPACE, TAB } from './characters';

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
export class CsvCursor {
  /** The start of the next record, and the physical line there. */
  at: usize;
  line: u32;
  end: usize;
  /** The file ends at `end`. */
  isLast: u32;
  /** A field with doubled quotes is rewritten this far above itself, so that its record can be split again. */
  mirrorOffset: u32;
  delimiter: u32;
  /** Above 255 for none. */
  quote: u32;
  fieldCount: u32;
  /** The fields that get a view. Those after them must be empty. */
  columnCount: u32;
  /** Whether a record of bare separators is a row, if it has the right number of them. */
  keepsBlankRows: u32;
  stop: CsvStop;
  /** Where the quoted field that it stopped in starts, and its line and position. For a ragged record: its own. */
  stopAt: usize;
  stopLine: u32;
  stopField: u32;
}

// biome-ignore lint/complexity/noStaticOnlyClass: only a method can be marked for inlining
class Search {
  /** The first of `wanted`, line feed and carriage return, or `end`. */
  @inline
  static stopOrNewline(at: usize, end: usize, wanted: v128): usize {
    for (; at < end; at += 16) {
      const bytes = v128.load(at);
      const newlines = v128.or(
        i8x16.eq(bytes, i8x16.splat(<i8>LINE_FEED)),
        i8x16.eq(bytes, i8x16.splat(<i8>CARRIAGE_RETURN)),
      );
      const found = i8x16.bitmask(v128.or(newlines, i8x16.eq(bytes, wanted)));
      if (found) return min(at + ctz(found), end);
    }
    return end;
  }

  @inline
  static nonSpace(at: usize, end: usize, delimiter: u32): usize {
    while (byteAt(at, end) === SPACE && delimiter !== SPACE) at++;
    return at;
  }
}

/** Copies the text with one quote for every two, and returns the new length. */
function undouble(source: usize, length: u32, quote: u32, target: usize): u32 {
  let written: u32 = 0;
  for (let read: u32 = 0; read < length; read++) {
    const byte = <u32>load<u8>(source + read);
    store<u8>(target + written++, byte);
    read += <u32>(byte === quote);
  }
  return written;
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
  let rows: u32 = 0;
  cursor.stop = CsvStop.Starved;
  while (rows < maxRows) {
    const recordStart = cursor.at;
    if (recordStart >= end) return rows;
    let at = recordStart;
    let line = cursor.line;
    let field: u32 = 0;
    let surplus: u32 = 0;
    let terminator: u32;
    do {
      let start = at;
      let length: u32;
      const opening = Search.nonSpace(at, end, delimiter);
      const isQuoted = byteAt(opening, end) === quote;
      const fieldLine = line;
      if (isQuoted) {
        let hasDoubled = false;
        for (at = opening + 1; ; at++) {
          at = Search.stopOrNewline(at, end, i8x16.splat(<i8>quote));
          if (at === end) {
            stopAt(cursor, CsvStop.OpenQuote, opening, fieldLine, field);
            return rows;
          }
          const byte = <u32>load<u8>(at);
          const next = byteAt(at + 1, end);
          if (byte !== quote) line += <u32>(byte === LINE_FEED || next !== LINE_FEED);
          else if (next !== quote) break;
          else {
            hasDoubled = true;
            at++;
          }
        }
        start = opening + 1;
        length = at - start;
        if (hasDoubled) {
          length = undouble(start, length, quote, start + cursor.mirrorOffset);
          start += cursor.mirrorOffset;
        }
        at = Search.nonSpace(at + 1, end, delimiter);
      } else {
        at = Search.stopOrNewline(at, end, delimiters);
        length = at - start;
      }
      terminator = select<u32>(load<u8>(at), LINE_FEED, at < end);
      if (isQuoted && terminator !== delimiter && terminator !== LINE_FEED && terminator !== CARRIAGE_RETURN) {
        stopAt(cursor, CsvStop.TextAfterQuote, opening, fieldLine, field);
        return rows;
      }
      if (field < columnCount) inline.always(makeString(viewAt(views + field * stride, rows), start, length));
      else surplus |= length;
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
    if (!fits) {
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
    const at = Search.stopOrNewline(cursor.at, end, i8x16.splat(<i8>LINE_FEED));
    const isCarriageReturn = byteAt(at, end) === CARRIAGE_RETURN;
    if (at + <usize>isCarriageReturn >= end && !cursor.isLast) break;
    cursor.at = min(at + 1 + <usize>(isCarriageReturn && byteAt(at + 1, end) === LINE_FEED), end);
    cursor.line++;
  }
  return skipped;
}

/** Clears the bits of the fields that equal `nullText`, sets the others, and returns whether any is NULL. */
export function markNullFields(views: usize, count: u32, nullText: StringView, validity: usize): bool {
  const nullLength = nullText.length;
  let hasNulls = false;
  for (let row: u32 = 0; row < count; row++) {
    if ((row & 63) === 0) store<u64>(validity + (row >> 3), u64.MAX_VALUE);
    const view = viewAt(views, row);
    if (view.length !== nullLength || (nullLength && !stringsEqual(view, nullText))) continue;
    putBit(validity, row, 0);
    hasNulls = true;
  }
  return hasNulls;
}
