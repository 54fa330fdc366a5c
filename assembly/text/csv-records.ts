import { makeString, viewAt } from '../vector/string-view';
import { byteAt, CARRIAGE_RETURN, LINE_FEED, SPACE, TAB, trimSpaces } from './characters';
import {
  CsvCursor,
  CsvStop,
  markIfNull,
  markNull,
  skipPadding,
  splitPlainFields,
  startsPlainly,
  unescapeField,
} from './csv-fields';
import { Search, TextCursor } from './cursor';
import { APOSTROPHE, isFormula } from './formula';

/** Whether the text has only separators, spaces and tabs. */
export function isBlank(at: usize, end: usize, delimiter: u32): bool {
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
  const plainColumns: u32 = cursor.trimsFields ? 0 : columnCount;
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
    do {
      if (field + 1 < plainColumns && startsPlainly(load<u8>(at), quote)) {
        at = splitPlainFields(cursor, at, views + field * stride + (rows << 4), stride, columnCount - 1 - field);
        const plainEnd = field + cursor.plainCount;
        for (; cursor.shortestPlain < nullBound && field < plainEnd; field++) {
          const view = viewAt(views + field * stride, rows);
          if (view.length < nullBound) markIfNull(cursor, view);
        }
        field = plainEnd;
      }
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
        if (load<u8>(start) === APOSTROPHE && cursor.unescapesFormulas && isFormula(start, start + length)) {
          start++;
          length--;
        }
        at = inline.always(skipPadding(at + 1, end, delimiter));
      } else {
        at = Search.stopOrNewline(at, end, delimiters, delimiters);
        length = at - start;
        if (!plainColumns) {
          start = opening;
          length = trimSpaces(start, at) - start;
        }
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
    if (!fits && !(cursor.padsRows && field < cursor.fieldCount && !surplus)) {
      stopAt(cursor, CsvStop.Ragged, recordStart, recordLine, field);
      return rows;
    }
    for (; field < columnCount; field++) markNull(cursor, viewAt(views + field * stride, rows));
    store<u32>(lines + (rows++ << 2), recordLine);
  }
  cursor.stop = CsvStop.Full;
  return rows;
}

/** Passes up to `count` whole lines, whatever is in them, and returns how many. */
export function skipLines(cursor: TextCursor, count: u32): u32 {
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
