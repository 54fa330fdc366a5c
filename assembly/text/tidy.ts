// What a file's text needs before it is read as anything but text.

import { isValid, putBit } from '../vector/bitmap';
import { bytesOf, makeString, viewAt } from '../vector/string-view';
import { skipSpaces, trimSpaces } from './characters';
import { tidyFigure } from './figure';
import { tidyNamedDate } from './named-date';
import { findWord, MAX_UNTIDY_BYTES, Notation } from './notation';

/**
 * Copies the views, with numbers and dates in their plain spelling. A `decimalMark` of 0 says that they are no numbers.
 * `filled` gets the rows that have a value, which mere spaces and placeholders are not. `bytes` has room for all the
 * text, and `TIDY_GROWTH_BYTES` more for each row.
 */
export function tidyValues(
  notation: Notation,
  decimalMark: u32,
  isEmptyNull: bool,
  views: usize,
  validity: usize,
  count: u32,
  out: usize,
  filled: usize,
  bytes: usize,
): void {
  for (let row: u32 = 0; row < count; row++) {
    const view = viewAt(views, row);
    const start = skipSpaces(bytesOf(view), bytesOf(view) + view.length);
    const end = trimSpaces(start, bytesOf(view) + view.length);
    let length: u32 = 0;
    if (end - start <= MAX_UNTIDY_BYTES) {
      if (decimalMark) length = tidyFigure(notation, start, end, decimalMark, bytes);
      else if (notation.months) length = tidyNamedDate(notation, start, end, bytes);
    }
    makeString(viewAt(out, row), length ? bytes : start, length ? length : end - start);
    bytes += length;
    const isMissing =
      start === end ? view.length > 0 || isEmptyNull : !length && findWord(notation.placeholders, start, end) >= 0;
    putBit(filled, row, <u32>(isValid(validity, row) && !isMissing));
  }
}
