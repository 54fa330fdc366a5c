import { BACKSLASH, byteAt, lowerCase, SLASH } from '../text/characters';
import { QUOTE } from './characters';

/** The code unit of the `\uXXXX` at `at`, or -1 if it is malformed. */
function codeUnitAt(at: usize, end: usize): i32 {
  if (byteAt(at, end) !== BACKSLASH || byteAt(at + 1, end) !== 0x75) return -1;
  let unit = 0;
  for (let index = 2; index < 6; index++) {
    const byte = lowerCase(byteAt(at + index, end));
    if (byte - 0x30 > 9 && byte - 0x61 > 5) return -1;
    unit = (unit << 4) | <i32>(byte > 0x39 ? byte - 0x61 + 10 : byte - 0x30);
  }
  return unit;
}

/** What a backslash and this letter stand for, or -1. */
function escapedByte(letter: u32): i32 {
  if (letter === QUOTE || letter === BACKSLASH || letter === SLASH) return letter;
  if (letter === 0x6e) return 0x0a;
  if (letter === 0x74) return 0x09;
  if (letter === 0x72) return 0x0d;
  return letter === 0x62 ? 0x08 : letter === 0x66 ? 0x0c : -1;
}

/** The bytes of a code point, with the first the lowest. */
export function utf8Of(code: u32): u32 {
  if (code < 0x80) return code;
  const length: u32 = code < 0x800 ? 2 : code < 0x10000 ? 3 : 4;
  let bytes: u32 = 0;
  for (let index = length - 1; index > 0; index--, code >>= 6) bytes = (bytes | 0x80 | (code & 0x3f)) << 8;
  return bytes | ((0xff00 >> length) & 0xff) | code;
}

/** Gives the code point of the escape at `at` times 16, plus the escape's length. It is 0 if that is no character. */
export function readEscape(at: usize, end: usize): u32 {
  const byte = escapedByte(byteAt(at + 1, end));
  if (byte >= 0) return (byte << 4) | 2;
  const unit = codeUnitAt(at, end);
  if (unit >> 11 !== 0x1b) return unit < 0 ? 0 : (unit << 4) | 6;
  const low = codeUnitAt(at + 6, end);
  if (unit >> 10 !== 0x36 || low >> 10 !== 0x37) return 0;
  return ((0x10000 + ((unit & 0x3ff) << 10) + (low & 0x3ff)) << 4) | 12;
}

/** Copies the inside of a string without its escapes. Returns the new length, or -1 if an escape is no character. */
export function unescapeString(at: usize, end: usize, target: usize): i32 {
  let written: u32 = 0;
  while (at < end) {
    const byte = <u32>load<u8>(at);
    if (byte !== BACKSLASH) {
      store<u8>(target + written++, byte);
      at++;
      continue;
    }
    const escaped = readEscape(at, end);
    if (!escaped) return -1;
    const bytes = utf8Of(escaped >> 4);
    store<u8>(target + written++, bytes);
    for (let rest = bytes >> 8; rest; rest >>= 8) store<u8>(target + written++, rest);
    at += escaped & 15;
  }
  return written;
}

/** If the string whose opening quote is at `at` stands for these bytes, gives the address after it, and otherwise 0. */
export function matchString(at: usize, end: usize, wanted: usize, length: u32): usize {
  const wantedEnd = wanted + length;
  for (at++; at < end; ) {
    const byte = <u32>load<u8>(at);
    if (byte === QUOTE) return wanted === wantedEnd ? at + 1 : 0;
    if (byte !== BACKSLASH) {
      if (wanted === wantedEnd || <u32>load<u8>(wanted++) !== byte) return 0;
      at++;
      continue;
    }
    const escaped = readEscape(at, end);
    let bytes = utf8Of(escaped >> 4);
    do {
      if (wanted === wantedEnd || <u32>load<u8>(wanted++) !== (bytes & 0xff)) return 0;
      bytes >>= 8;
    } while (bytes);
    at += escaped & 15;
  }
  return 0;
}
