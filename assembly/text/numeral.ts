import { byteAt, digitAt, lowerCase, MINUS, PLUS } from './characters';

const UNDERSCORE: u32 = 0x5f;
/** Beyond any type's range, and far from overflowing. */
const EXPONENT_CAP = 100_000_000;

/** A number as it is written: its digits, read as an integer, times 10 ** exponent. */
@unmanaged
export class Numeral {
  /** Wrapped when there are more than 19 digits. */
  digits: u64;
  /** From the first that is not 0. */
  digitCount: i32;
  exponent: i32;
  isNegative: bool;
  /** It has neither a decimal mark nor an exponent. */
  isWhole: bool;
  hasMark: bool;
  hasUnderscore: bool;
}

/** An underscore may stand between two digits. */
function isDigitSeparator(at: usize, start: usize, end: usize): bool {
  return byteAt(at, end) === UNDERSCORE && at > start && digitAt(at - 1, end) <= 9 && digitAt(at + 1, end) <= 9;
}

export function skipSign(at: usize, end: usize): usize {
  const sign = byteAt(at, end);
  return at + <usize>(sign === MINUS || sign === PLUS);
}

function addExponent(numeral: Numeral, signAt: usize, end: usize): bool {
  const start = skipSign(signAt, end);
  let exponent = 0;
  for (let at = start; at < end; at++) {
    const digit = digitAt(at, end);
    if (digit <= 9) exponent = min(exponent * 10 + <i32>digit, EXPONENT_CAP);
    else if (isDigitSeparator(at, start, end)) numeral.hasUnderscore = true;
    else return false;
  }
  numeral.exponent += byteAt(signAt, end) === MINUS ? -exponent : exponent;
  return start < end;
}

/** False unless all the text is one number. */
export function scanNumeral(numeral: Numeral, signAt: usize, end: usize, decimalMark: u32): bool {
  const start = skipSign(signAt, end);
  let digits: u64 = 0;
  let digitCount = 0;
  let writtenDigits = 0;
  let digitsBeforeMark = -1;
  let at = start;
  numeral.hasUnderscore = false;
  for (; at < end; at++) {
    const byte = <u32>load<u8>(at);
    const digit = byte - 0x30;
    if (digit <= 9) {
      digits = digits * 10 + digit;
      digitCount += <i32>((digitCount | digit) !== 0);
      writtenDigits++;
    } else if (byte === decimalMark && digitsBeforeMark < 0) digitsBeforeMark = writtenDigits;
    else if (isDigitSeparator(at, start, end)) numeral.hasUnderscore = true;
    else break;
  }
  numeral.digits = digits;
  numeral.digitCount = digitCount;
  numeral.exponent = digitsBeforeMark < 0 ? 0 : digitsBeforeMark - writtenDigits;
  numeral.isNegative = <u32>load<u8>(signAt) === MINUS;
  numeral.hasMark = digitsBeforeMark >= 0;
  numeral.isWhole = digitsBeforeMark < 0 && at === end;
  if (writtenDigits === 0) return false;
  return at === end || (lowerCase(load<u8>(at)) === 0x65 && addExponent(numeral, at + 1, end));
}
