// As in DuckDB, a comma may end an array or an object, and NaN and Infinity are numbers.
// Each `check` function gives the address after what starts at `at`, or 0 if that is malformed.

import { BACKSLASH, byteAt, COLON, COMMA, digitAt, lowerCase, MINUS, PERIOD, PLUS, SPACE } from '../text/characters';
import { namedDouble } from '../text/double';
import { getBit, isValid, putBit } from '../vector/bitmap';
import { bytesOf, viewAt } from '../vector/string-view';
import { CLOSE_ARRAY, CLOSE_OBJECT, isOpener, OPEN_OBJECT, QUOTE, skipWhiteSpace, TO_CLOSER } from './characters';
import { readEscape } from './escapes';

const TRUE: u32 = 0x65757274;
const NULL: u32 = 0x6c6c756e;
const FALS: u32 = 0x736c6166;
const LETTER_E: u32 = 0x65;

/** A bit for each of 16 bytes that cannot stand bare in a string. */
export function specialBytes(at: usize): u32 {
  const bytes = v128.load(at);
  const marks = v128.or(i8x16.eq(bytes, i8x16.splat(<i8>QUOTE)), i8x16.eq(bytes, i8x16.splat(<i8>BACKSLASH)));
  return i8x16.bitmask(v128.or(marks, i8x16.lt_u(bytes, i8x16.splat(<i8>SPACE))));
}

function checkString(at: usize, end: usize): usize {
  for (at++; at < end; ) {
    const found = inline.always(specialBytes(at));
    at += ctz(found | 0x10000);
    if (!found) continue;
    const byte = byteAt(at, end);
    if (byte === QUOTE) return at + 1;
    const length = byte === BACKSLASH ? readEscape(at, end) & 15 : 0;
    if (!length) break;
    at += length;
  }
  return 0;
}

function checkDigits(start: usize, end: usize): usize {
  let at = start;
  while (digitAt(at, end) <= 9) at++;
  return at > start ? at : 0;
}

function checkNumber(start: usize, end: usize): usize {
  let at = start + <usize>(byteAt(start, end) === MINUS);
  if (digitAt(at, end) > 9) {
    if (byteAt(at, end) === PLUS) return 0;
    while (lowerCase(byteAt(at, end)) - 0x61 < 26) at++;
    return namedDouble(start, at) !== 0 ? at : 0;
  }
  at = digitAt(at, end) === 0 ? at + 1 : checkDigits(at, end);
  if (byteAt(at, end) === PERIOD) at = checkDigits(at + 1, end);
  if (!at || lowerCase(byteAt(at, end)) !== LETTER_E) return at;
  const sign = byteAt(++at, end);
  return checkDigits(at + <usize>(sign === PLUS || sign === MINUS), end);
}

function checkScalar(at: usize, end: usize): usize {
  if (byteAt(at, end) === QUOTE) return checkString(at, end);
  const word = at + 4 <= end ? load<u32>(at) : 0;
  if (word === TRUE || word === NULL) return at + 4;
  return word === FALS && byteAt(at + 4, end) === LETTER_E ? at + 5 : checkNumber(at, end);
}

/** Checks an object's key and the colon after it. */
function checkKey(at: usize, end: usize): usize {
  at = byteAt(at, end) === QUOTE ? checkString(at, end) : 0;
  if (!at) return 0;
  at = inline.always(skipWhiteSpace(at, end));
  return byteAt(at, end) === COLON ? at + 1 : 0;
}

/** `stack` gets a bit for each open bracket, so that no depth needs recursion. */
function isJson(at: usize, end: usize, stack: usize): bool {
  let depth: u32 = 0;
  let closer: u32 = 0;
  while (true) {
    at = inline.always(skipWhiteSpace(at, end));
    const first = byteAt(at, end);
    let needsComma = !isOpener(first);
    if (needsComma) {
      at = inline.always(checkScalar(at, end));
      if (!at) return false;
    } else {
      putBit(stack, depth++, <u32>(first === OPEN_OBJECT));
      closer = first + TO_CLOSER;
      at++;
    }
    while (true) {
      at = inline.always(skipWhiteSpace(at, end));
      if (!depth) return at === end;
      const byte = byteAt(at, end);
      if (byte === closer) {
        closer = --depth && getBit(stack, depth - 1) ? CLOSE_OBJECT : CLOSE_ARRAY;
      } else if (!needsComma) {
        break;
      } else if (byte !== COMMA) {
        return false;
      }
      needsComma = byte !== COMMA;
      at++;
    }
    if (closer === CLOSE_OBJECT) at = inline.always(checkKey(at, end));
    if (!at) return false;
  }
}

/**
 * Gives the first row that is not JSON, or -1. With `orNull` it clears the validity of such rows instead. `stack` has a
 * bit for each byte of the longest text.
 */
export function checkJson(texts: usize, validity: usize, orNull: bool, count: u32, stack: usize): i32 {
  for (let row: u32 = 0; row < count; row++) {
    if (!isValid(validity, row)) continue;
    const text = viewAt(texts, row);
    const start = bytesOf(text);
    if (isJson(start, start + text.length, stack)) continue;
    if (!orNull) return row;
    putBit(validity, row, 0);
  }
  return -1;
}
