import { copyBytes } from '../memory/bytes';
import { MAX_BUILT_BYTES } from '../scalar/build-strings';
import { nextPart } from '../scalar/cut-strings';
import { isValid, putBit } from '../vector/bitmap';
import { bytesOf, makeString, StringView, viewAt } from '../vector/string-view';
import { offsetAt } from './lists';

/**
 * Writes the offsets of each string's parts and, unless `out` is 0, the parts. Returns how many there are. An empty
 * separator parts the characters, and a NULL one nothing.
 */
export function splitStrings(
  texts: usize,
  validity: usize,
  separators: usize,
  separatorValidity: usize,
  count: u32,
  offsets: usize,
  out: usize,
): f64 {
  let total: u64 = 0;
  for (let row: u32 = 0; row < count; row++) {
    store<u32>(offsets + (row << 2), <u32>total);
    if (!isValid(validity, row)) continue;
    let start = bytesOf(viewAt(texts, row));
    const end = start + viewAt(texts, row).length;
    const separator = bytesOf(viewAt(separators, row));
    const length = viewAt(separators, row).length;
    for (; start; total++) {
      const next = isValid(separatorValidity, row) ? nextPart(start, end, separator, length) : 0;
      if (out) makeString(viewAt(out, <u32>total), start, <u32>((next ? next - length : end) - start));
      start = next;
    }
  }
  store<u32>(offsets + (count << 2), <u32>total);
  return <f64>total;
}

/**
 * Joins the texts of each list that are not NULL by the row's separator, at `bytes`. With 0 for that it only measures.
 * Returns the room that they take, or -1 if one is too long. A row without such a text has its bit cleared.
 */
export function joinLists(
  texts: usize,
  textValidity: usize,
  offsets: usize,
  separators: usize,
  validity: usize,
  count: u32,
  bytes: usize,
  out: usize,
): f64 {
  let total: u64 = 0;
  for (let row: u32 = 0; row < count; row++) {
    const start = total;
    const separator = viewAt(separators, row);
    let isAny = false;
    for (let at = offsetAt(offsets, row); at < offsetAt(offsets, row + 1) && isValid(validity, row); at++) {
      if (!isValid(textValidity, at)) continue;
      if (isAny) total = appendText(separator, bytes, total);
      total = appendText(viewAt(texts, at), bytes, total);
      isAny = true;
    }
    if (total - start > MAX_BUILT_BYTES) return -1;
    if (!isAny) putBit(validity, row, 0);
    if (bytes) makeString(viewAt(out, row), bytes + <u32>start, <u32>(total - start));
  }
  return <f64>total;
}

function appendText(text: StringView, bytes: usize, used: u64): u64 {
  if (bytes) copyBytes(bytes + <u32>used, bytesOf(text), text.length);
  return used + text.length;
}
