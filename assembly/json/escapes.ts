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

/** Returns the number of bytes. */
function writeUtf8(code: i32, target: usize): u32 {
  const length: u32 = code < 0x80 ? 1 : code < 0x800 ? 2 : code < 0x10000 ? 3 : 4;
  for (let index = length - 1; index > 0; index--, code >>= 6) store<u8>(target + index, 0x80 | (code & 0x3f));
  store<u8>(target, length === 1 ? code : (0xff00 >> length) | code);
  return length;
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
    written += writeUtf8(escaped >> 4, target + written);
    at += escaped & 15;
  }
  return written;
}
