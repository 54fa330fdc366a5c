import { isValid } from '../vector/bitmap';
import { bytesOf, viewAt } from '../vector/string-view';
import { findWord, isLetter, skipLetters } from './notation';

/** Lists the rows whose first or last word is among `words`, and returns how many. */
export function findLabelled(words: usize, views: usize, validity: usize, count: u32, rows: usize): u32 {
  let found: u32 = 0;
  for (let row: u32 = 0; row < count; row++) {
    if (!isValid(validity, row)) continue;
    let start = bytesOf(viewAt(views, row));
    let end = start + viewAt(views, row).length;
    while (start < end && !isLetter(load<u8>(start))) start++;
    while (start < end && !isLetter(load<u8>(end - 1))) end--;
    let last = end;
    while (start < last && isLetter(load<u8>(last - 1))) last--;
    if (findWord(words, start, skipLetters(start, end)) >= 0 || (last > start && findWord(words, last, end) >= 0))
      store<u32>(rows + (found++ << 2), row);
  }
  return found;
}

/** The sum of the finite values in a range of rows. */
export function sumRange(doubles: usize, validity: usize, first: u32, end: u32): f64 {
  let sum: f64 = 0;
  for (let row = first; row < end; row++) {
    const value = load<f64>(doubles + (row << 3));
    if (isValid(validity, row) && isFinite(value)) sum += value;
  }
  return sum;
}
