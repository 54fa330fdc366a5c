// Dates with the name of their month: 2 Feb 2024, February 2nd, 2024, 02-FEB-24 or Fri Feb 2 10:00:00 2024.

import { copyBytes } from '../memory/bytes';
import { byteAt, COLON, COMMA, digitAt, MINUS, PERIOD, SLASH, SPACE, skipDigits, trimSpaces } from './characters';
import { findWord, Notation, skipLetters } from './notation';

function skipPunctuation(at: usize, end: usize): usize {
  for (; at < end; at++) {
    const byte = <u32>load<u8>(at);
    if (byte !== SPACE && byte !== COMMA && byte !== MINUS && byte !== PERIOD && byte !== SLASH) break;
  }
  return at;
}

function numberOf(start: usize, end: usize): i32 {
  let number = 0;
  for (let at = start; at < end; at++) number = number * 10 + <i32>digitAt(at, end);
  return number;
}

function putDigits(number: i32, count: u32, out: usize): void {
  for (; count; number /= 10) store<u8>(out + --count, 0x30 + (number % 10));
}

/**
 * Writes the date as in 2024-02-02, with any time after it, and returns the length. 0 if the text is no such date. A
 * month without a day gives its first.
 */
export function tidyNamedDate(notation: Notation, start: usize, end: usize, out: usize): u32 {
  let year = -1;
  let month = -1;
  let day = -1;
  let at = start;
  while (at < end && (year | month | day) < 0) {
    let next = skipDigits(at, end);
    const digits = next - at;
    if (!digits) {
      next = skipLetters(at, end);
      const name = month < 0 && next - at >= 3 ? findWord(notation.months, at, next, true) : -1;
      if (name >= 0) month = (name % 12) + 1;
      else if (findWord(notation.fillers, at, next) < 0) return 0;
    } else if (digits === 4 && year < 0) year = numberOf(at, next);
    else if (digits > 2) return 0;
    else if (day < 0) day = numberOf(at, next);
    else if (year >= 0) return 0;
    else if (byteAt(next, end) === COLON) {
      // C's clock puts the year after the time.
      if (month < 0 || end - at < 9 || load<u8>(end - 5) !== SPACE || skipDigits(end - 4, end) < end) return 0;
      year = numberOf(end - 4, end);
      end = trimSpaces(at, end - 4);
      break;
    } else if (digits === 2) year = numberOf(at, next) + (numberOf(at, next) >= 69 ? 1900 : 2000);
    else return 0;
    at = skipPunctuation(next, end);
  }
  if (month < 0 || year < 0 || (day < 0 && <u32>(year - 1900) >= 200)) return 0;
  putDigits(year, 4, out);
  store<u8>(out, MINUS, 4);
  putDigits(month, 2, out + 5);
  store<u8>(out, MINUS, 7);
  putDigits(day < 0 ? 1 : day, 2, out + 8);
  const word = skipLetters(at, end);
  if (findWord(notation.fillers, at, word) >= 0) at = skipPunctuation(word, end);
  // Web servers put a colon before the time.
  at += <usize>(byteAt(at, end) === COLON);
  if (at === end) return 10;
  store<u8>(out, SPACE, 10);
  copyBytes(out + 11, at, end - at);
  return 11 + end - at;
}
