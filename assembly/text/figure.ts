// Numbers as people write them: $1,250.50, (98.25), 1 234,5 EUR or 12.5%.

import { byteAt, COMMA, digitAt, MINUS, PERCENT, PERIOD, PLUS, SPACE, skipDigits } from './characters';
import { APOSTROPHE } from './formula';
import { ANY_SEPARATOR, findWord, isLetter, Notation } from './notation';

const OPEN_BRACKET: u32 = 0x28;
const CLOSE_BRACKET: u32 = 0x29;
const DOLLAR: u32 = 0x24;
// The bytes of these characters, with the first lowest.
const NO_BREAK_SPACE: u32 = 0xa0c2;
const THIN_SPACE: u32 = 0x8980e2;
const NARROW_SPACE: u32 = 0xaf80e2;
const CURLY_APOSTROPHE: u32 = 0x9980e2;
const MINUS_SIGN: u32 = 0x9288e2;
const EN_DASH: u32 = 0x9380e2;
const HUNDREDTHS: u32 = 0x322d65;
/** The block of the full-width forms of ASCII, which East Asian keyboards type, starts at U+FF00. */
const FULL_WIDTH: u32 = 0xbcef;

function widthOf(character: u32): u32 {
  return character > 0xffff ? 3 : character > 0xff ? 2 : 1;
}

/** The bytes of a character of up to three, or 0 at the end. */
function characterAt(at: usize, end: usize): u32 {
  const first = byteAt(at, end);
  if (first < 0xc0) return first;
  return first | (byteAt(at + 1, end) << 8) | (first < 0xe0 ? 0 : byteAt(at + 2, end) << 16);
}

function isGap(character: u32): bool {
  return character === SPACE || character === NO_BREAK_SPACE || character === THIN_SPACE || character === NARROW_SPACE;
}

function isMinus(character: u32): bool {
  return character === MINUS || character === MINUS_SIGN || character === EN_DASH;
}

function separatesThousands(notation: Notation, character: u32, decimalMark: u32): bool {
  const usual = isGap(character) ? SPACE : character === CURLY_APOSTROPHE ? APOSTROPHE : character;
  if (notation.thousands !== ANY_SEPARATOR) return usual === notation.thousands;
  return usual === SPACE || usual === APOSTROPHE || usual === (decimalMark === PERIOD ? COMMA : PERIOD);
}

/** The end of what could be a unit, such as US$ or kr. */
function skipUnit(start: usize, end: usize): usize {
  let at = start;
  while (at < end) {
    const character = characterAt(at, end);
    const endsWord = character === PERIOD && at > start && <u32>load<u8>(at - 1) - 0x61 < 26;
    const isPart = isLetter(character) || character === DOLLAR || character === PERCENT || endsWord;
    if (!isPart || isGap(character) || isMinus(character)) break;
    at += widthOf(character);
  }
  return min(at, end);
}

/** The end of the whole part, whose groups have three digits, or as in India two before the last. 0 if they do not. */
function skipWholePart(notation: Notation, start: usize, end: usize, decimalMark: u32): usize {
  let at = skipDigits(start, end);
  const lead = at - start;
  const separator = characterAt(at, end);
  if (!lead || !separatesThousands(notation, separator, decimalMark)) return at;
  const width = widthOf(separator);
  let groups = 0;
  let pairs = 0;
  let fitsBytes = true;
  for (; characterAt(at, end) === separator && digitAt(at + width, end) <= 9; groups++) {
    const first = at + width;
    at = skipDigits(first, end);
    if (at - first === 2 && pairs === groups && separator === COMMA && lead <= 2) pairs++;
    else if (at - first !== 3 || (pairs && pairs !== groups)) return 0;
    fitsBytes = fitsBytes && digitAt(first, end) * 100 + digitAt(first + 1, end) * 10 + digitAt(first + 2, end) <= 255;
  }
  if (groups && (lead > 3 || load<u8>(start) === 0x30 || pairs === groups)) return 0;
  // Telephone numbers and network addresses are grouped alike.
  const isAddress = separator === PERIOD && groups === 3 && fitsBytes;
  const isTelephone = (separator === PERIOD || isGap(separator)) && groups === 2 && lead === 3;
  notation.mayBeCode = <u32>(isAddress || isTelephone);
  return at;
}

/** Copies the text with ASCII for the full-width digits and signs, and returns its end. */
function narrow(at: usize, end: usize, out: usize): usize {
  for (; at < end; at++) {
    const character = characterAt(at, end);
    const isWide = (character & 0xffff) === FULL_WIDTH;
    store<u8>(out++, isWide ? (character >> 16) - 0x60 : character);
    at += isWide ? 2 : 0;
  }
  return out;
}

/** Writes the number plainly, with the same decimal mark, and returns the length. 0 if the text is no such number. */
export function tidyFigure(notation: Notation, text: usize, textEnd: usize, decimalMark: u32, out: usize): u32 {
  if (!notation.thousands) return 0;
  // The result takes the place of this copy, with room for a sign before it.
  const start = out + 1;
  const end = narrow(text, textEnd, start);
  let first: usize = 0;
  let wholeEnd: usize = 0;
  let last: usize = 0;
  let unit: u32 = 0;
  let signs = 0;
  let isNegative = false;
  let isOpen = false;
  let isPercentage = false;
  notation.mayBeCode = 0;
  for (let at = start; at < end; ) {
    const character = characterAt(at, end);
    let next = at + widthOf(character);
    if (!first && digitAt(at + <usize>(character === decimalMark), end) <= 9) {
      first = at;
      next = last = wholeEnd = skipWholePart(notation, at, end, decimalMark);
      if (!last) return 0;
      if (byteAt(last, end) === decimalMark) next = last = skipDigits(last + 1, end);
      // A dash stands for no cents, as in 12,-.
      if (last === wholeEnd + 1 && isMinus(characterAt(last, end))) next += widthOf(characterAt(last, end));
    } else if (isMinus(character) || (!first && (character === OPEN_BRACKET || character === PLUS))) {
      isNegative = character !== PLUS;
      isOpen = character === OPEN_BRACKET;
      // A list's dash stands apart, where a sign does not.
      if (signs++ || (!unit && !isOpen && isGap(characterAt(next, end)))) return 0;
    } else if (character === CLOSE_BRACKET && isOpen && first) isOpen = false;
    else if (!isGap(character)) {
      if (unit) return 0;
      next = skipUnit(at, end);
      unit = findWord(notation.units, at, next) + 1;
      isPercentage = character === PERCENT;
      // Letters right before digits make a code, such as rs123.
      if (
        !unit ||
        (!first && (isPercentage || (<u32>(load<u8>(next - 1) | 0x20) - 0x61 < 26 && digitAt(next, end) <= 9)))
      )
        return 0;
    }
    at = next;
  }
  // Accounts show zero as a dash beside the currency.
  if (isOpen || !(first || (unit && isNegative))) return 0;
  if (unit && notation.unit && unit !== notation.unit) return 0;
  if (unit) notation.unit = unit;
  const isBare = skipDigits(first, end) === last && (load<u8>(start) === OPEN_BRACKET || last < end);
  notation.mayBeCode = <u32>(!unit && last === wholeEnd && (notation.mayBeCode !== 0 || isBare));

  let to = out;
  if (!first) store<u8>(to++, 0x30);
  else if (isNegative) store<u8>(to++, MINUS);
  else if (signs && !unit) store<u8>(to++, PLUS);
  for (let at = first; at < last; at++) if (at >= wholeEnd || digitAt(at, end) <= 9) store<u8>(to++, load<u8>(at));
  if (isPercentage) store<u32>(to, HUNDREDTHS);
  return to - out + (isPercentage ? 3 : 0);
}
