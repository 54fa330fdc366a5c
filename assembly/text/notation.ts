import { lowerCase, SPACE } from './characters';

/** This value says that any of the usual marks may stand between thousands. */
export const ANY_SEPARATOR: u32 = 256;
/** The longest text that is tidied, and by how much tidying can lengthen one. */
export const MAX_UNTIDY_BYTES: u32 = 64;
export const TIDY_GROWTH_BYTES: u32 = 8;

/**
 * What one column may hold besides the spellings of SQL. A list of words is in lower case, with a space after each word
 * and a 0 at its end. Its address is 0 if there is none.
 */
@unmanaged
export class Notation {
  /** The words that stand for a missing value. */
  placeholders: usize;
  /** The signs of currencies, and the words that stand for them. */
  units: usize;
  /** Twelve names for each language. */
  months: usize;
  /** The words in a date that say nothing, such as a weekday. */
  fillers: usize;
  /** The byte between thousands, `ANY_SEPARATOR`, or 0 if numbers are only plain. */
  thousands: u32;
  /** One more than the position of the unit that the column has had. Another would make its numbers incomparable. */
  unit: u32;
  /** Whether the latest number could as well be a code, such as (1) or 192.168.100.200. */
  mayBeCode: u32;
}

/** The position of the first word of the list that is this text, or with `mayBeCut` starts with it. Otherwise -1. */
export function findWord(list: usize, start: usize, end: usize, mayBeCut: bool = false): i32 {
  if (!list || start === end) return -1;
  for (let position = 0; load<u8>(list); position++) {
    let at = start;
    for (; at < end && load<u8>(list) !== SPACE && lowerCase(load<u8>(at)) === <u32>load<u8>(list); at++) list++;
    if (at === end && (mayBeCut || load<u8>(list) === SPACE)) return position;
    while (load<u8>(list++) !== SPACE);
  }
  return -1;
}

/** Every character beyond ASCII counts as one. */
export function isLetter(byte: u32): bool {
  return lowerCase(byte) - 0x61 < 26 || byte >= 0x80;
}

export function skipLetters(at: usize, end: usize): usize {
  while (at < end && isLetter(load<u8>(at))) at++;
  return at;
}
