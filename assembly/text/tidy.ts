// What a file's text needs before it is read as anything but text.

import { isValid, putBit } from '../vector/bitmap';
import { bytesOf, makeString, viewAt } from '../vector/string-view';
import { byteAt, digitAt, skipSpaces } from './characters';
import { skipSign } from './numeral';

/** Sets the bits of the rows that have a value, and clears the others. Mere spaces are no value. */
export function markFilled(views: usize, validity: usize, count: u32, isEmptyNull: bool, filled: usize): void {
  for (let row: u32 = 0; row < count; row++) {
    const view = viewAt(views, row);
    const end = bytesOf(view) + view.length;
    const isSpaces = (view.length > 0 || isEmptyNull) && skipSpaces(bytesOf(view), end) === end;
    putBit(filled, row, <u32>(isValid(validity, row) && !isSpaces));
  }
}

/** Where a whole part in groups of three, as in 1,234,567, ends. 0 if the text does not start with one. */
function endOfGroups(start: usize, end: usize, separator: u32): usize {
  const first = skipSign(skipSpaces(start, end), end);
  let at = first;
  while (digitAt(at, end) <= 9) at++;
  if (at - first - 1 >= 3 || byteAt(first, end) === 0x30) return 0;
  while (
    byteAt(at, end) === separator &&
    max(digitAt(at + 1, end), max(digitAt(at + 2, end), digitAt(at + 3, end))) <= 9
  )
    at += 4;
  return digitAt(at, end) <= 9 || byteAt(at, end) === separator ? 0 : at;
}

/** Copies the views, with the separators taken out of grouped numbers. `bytes` has room for all the text. */
export function dropThousands(views: usize, count: u32, separator: u32, out: usize, bytes: usize): void {
  for (let row: u32 = 0; row < count; row++) {
    const start = bytesOf(viewAt(views, row));
    const end = start + viewAt(views, row).length;
    const groupsEnd = endOfGroups(start, end, separator);
    const copy = bytes;
    for (let at = start; at < end; at++) {
      if (at >= groupsEnd || <u32>load<u8>(at) !== separator) store<u8>(bytes++, load<u8>(at));
    }
    makeString(viewAt(out, row), copy, bytes - copy);
  }
}
