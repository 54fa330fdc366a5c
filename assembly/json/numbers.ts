import { digitAt, lowerCase, MINUS, PERIOD, PLUS } from '../text/characters';
import { JsonOutput, putByte, putBytes, putInteger } from './output';

export const ZERO: u32 = 0x30;
const LETTER_E: u32 = 0x65;
/** How many digits may stand before the point, or zeros after it, in a number without an exponent. */
export const MAX_WHOLE_DIGITS = 21;
const MAX_LEADING_ZEROS = 5;
/** The same for the greatest double, and the least. */
const MAX_DOUBLE_DIGITS = 309;
const MAX_DOUBLE_ZEROS = 323;

function exponentAt(at: usize, end: usize): i32 {
  const sign = at < end ? <u32>load<u8>(at) : 0;
  let value = 0;
  for (at += <usize>(sign === MINUS || sign === PLUS); at < end; at++)
    value = min(value * 10 + digitAt(at, end), 1 << 27);
  return sign === MINUS ? -value : value;
}

/** Puts the digits with `whole` of them before the point, and with as many zeros as that takes. */
function putDigits(output: JsonOutput, at: usize, end: usize, whole: i32, isShort: bool): void {
  for (let place = min(whole - 1, 0); at < end || place < whole + <i32>!isShort; place++) {
    if (place === whole) putByte(output, PERIOD);
    if (at < end && load<u8>(at) === PERIOD) at++;
    putByte(output, place < 0 || at >= end ? ZERO : <u32>load<u8>(at++));
  }
}

/** Spells a number that is no integer as DuckDB does a double, but rounds no digit away. */
export function putReal(output: JsonOutput, start: usize, end: usize): void {
  const digits = start + <usize>(load<u8>(start) === MINUS);
  let at = digits;
  let point: usize = 0;
  let first: usize = 0;
  let last: usize = 0;
  for (; at < end && lowerCase(load<u8>(at)) !== LETTER_E; at++) {
    const byte = <u32>load<u8>(at);
    if (byte === PERIOD) point = at;
    if (byte <= ZERO) continue;
    if (!first) first = at;
    last = at + 1;
  }
  if (!point) point = at;
  const whole = first ? <i32>(point - first) + <i32>(first > point) + exponentAt(at + 1, end) : 1;
  if (digitAt(digits, end) > 9 || whole > MAX_DOUBLE_DIGITS) {
    putBytes(output, start, end);
    return;
  }
  putBytes(output, start, digits);
  if (whole < -MAX_DOUBLE_ZEROS) {
    putDigits(output, 0, 0, 1, false);
  } else if (whole >= -MAX_LEADING_ZEROS && whole <= MAX_WHOLE_DIGITS) {
    putDigits(output, first, last, whole, false);
  } else {
    putDigits(output, first, last, 1, true);
    putByte(output, LETTER_E);
    if (whole < 1) putByte(output, MINUS);
    putInteger(output, abs(whole - 1));
  }
}
