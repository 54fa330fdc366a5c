// Both sides are minified, so equal scalars and keys have equal bytes.

import { byteAt, COLON } from '../text/characters';
import { isValid } from '../vector/bitmap';
import { bytesOf, compareBytes, viewAt } from '../vector/string-view';
import { isCloser, isOpener, OPEN_OBJECT } from './characters';
import { nextItem, skipSeparators, skipString, skipToken, skipValue } from './skip';

/** Where the value of the member with this key starts, or 0. The key has its quotes and its colon. */
function findMember(object: usize, end: usize, key: usize, keyLength: u32): usize {
  for (let at = nextItem(object + 1, end); at; ) {
    const value = skipString(at, end) + 1;
    if (value - at === keyLength && compareBytes(at, keyLength, key, keyLength) === 0) return value;
    at = nextItem(skipValue(value, end), end);
  }
  return 0;
}

/** Whether `whole` has all that `part` has, in the same places but for the order of elements. */
function covers(whole: usize, wholeEnd: usize, part: usize, partEnd: usize): bool {
  const first = <u32>load<u8>(part);
  if (<u32>load<u8>(whole) !== first) return false;
  if (!isOpener(first))
    return compareBytes(whole, skipValue(whole, wholeEnd) - whole, part, skipValue(part, partEnd) - part) === 0;
  for (let item = nextItem(part + 1, partEnd); item; item = nextItem(skipValue(item, partEnd), partEnd)) {
    let at: usize;
    if (first === OPEN_OBJECT) {
      const key = item;
      item = skipString(key, partEnd) + 1;
      at = findMember(whole, wholeEnd, key, item - key);
      if (at && !covers(at, wholeEnd, item, partEnd)) return false;
    } else {
      at = nextItem(whole + 1, wholeEnd);
      while (at && !covers(at, wholeEnd, item, partEnd)) at = nextItem(skipValue(at, wholeEnd), wholeEnd);
    }
    if (!at) return false;
  }
  return true;
}

function isTooDeep(at: usize, end: usize, maxDepth: i32): bool {
  for (let depth = 0; at < end; at = skipSeparators(skipToken(at, end), end)) {
    depth += <i32>isOpener(load<u8>(at)) - <i32>isCloser(load<u8>(at));
    if (depth > maxDepth) return true;
  }
  return false;
}

function contains(at: usize, end: usize, part: usize, partEnd: usize): bool {
  while (at < end) {
    const after = skipToken(at, end);
    if (byteAt(after, end) !== COLON && covers(at, end, part, partEnd)) return true;
    at = skipSeparators(after, end);
  }
  return false;
}

/** Writes whether any value in each document covers its part. Returns false if one of them is too deep. */
export function containsJson(
  documents: usize,
  parts: usize,
  validity: usize,
  count: u32,
  maxDepth: i32,
  out: usize,
): bool {
  for (let row: u32 = 0; row < count; row++) {
    const start = bytesOf(viewAt(documents, row));
    const end = start + viewAt(documents, row).length;
    const part = bytesOf(viewAt(parts, row));
    const partEnd = part + viewAt(parts, row).length;
    const isPair = isValid(validity, row);
    // Each level takes two brackets, so a short text is shallow.
    const isLong = max(end - start, partEnd - part) > <usize>maxDepth * 2;
    if (isPair && isLong && (isTooDeep(start, end, maxDepth) || isTooDeep(part, partEnd, maxDepth))) return false;
    store<i32>(out + (row << 2), <i32>(isPair && contains(start, end, part, partEnd)));
  }
  return true;
}
