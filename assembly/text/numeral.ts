import { byteAt, digitAt, lowerCase, MINUS, PLUS, UNDERSCORE } from './characters';

/** An exponent stops growing here, which is beyond any type's range and far from overflowing. */
const EXPONENT_CAP = 100_000_000;

/** A number as it is written: its digits, read as an integer, times 10 ** exponent. */
@unmanaged
export class Numeral {
  /** Wrapped when there are more than 19 digits. */
  digits: u64;
  /** The digits are counted from the first that is not 0. */
  digitCount: i32;
  exponent: i32;
  isNegative: bool;
  /** The numeral has neither a decimal mark nor an exponent. */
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

/** Sixteen digits, one to a lane and the last in the last, as a number. */
function joinDigits(lanes: v128): u64 {
  const pairs = i16x8.shr_u(i16x8.mul(lanes, i16x8.splat(0x0a01)), 8);
  const fours = i32x4.dot_i16x8_s(pairs, i32x4.splat(0x0001_0064));
  const eights = i32x4.dot_i16x8_s(i16x8.narrow_i32x4_s(fours, fours), i32x4.splat(0x0001_2710));
  return <u64>i32x4.extract_lane(eights, 0) * 100_000_000 + i32x4.extract_lane(eights, 1);
}

/** Gives false unless all the text is one number. */
export function scanNumeral(numeral: Numeral, signAt: usize, end: usize, decimalMark: u32): bool {
  const start = inline.always(skipSign(signAt, end));

  // The first 16 bytes are taken at once, since a loop over numbers of varying length mispredicts its end.
  const bytes = v128.load(start);
  const values = i8x16.sub(bytes, i8x16.splat(0x30));
  const nonDigits = i8x16.bitmask(i8x16.gt_u(values, i8x16.splat(9))) | (-1 << min<u32>(end - start, 16));
  const markAt = ctz(nonDigits);
  const marks = <i32>(byteAt(start + markAt, end) === decimalMark) & <i32>(markAt < 16);
  let writtenDigits = ctz(nonDigits ^ (marks << markAt)) - marks;
  const positions = i8x16.add(
    i8x16(-16, -15, -14, -13, -12, -11, -10, -9, -8, -7, -6, -5, -4, -3, -2, -1),
    i8x16.splat(<i8>writtenDigits),
  );
  const lanes = i8x16.swizzle(values, i8x16.sub(positions, i8x16.ge_s(positions, i8x16.splat(<i8>markAt))));
  let digits = inline.always(joinDigits(lanes));
  let digitCount = 16 - ctz(i8x16.bitmask(i8x16.gt_s(lanes, i8x16.splat(0))) | 0x10000);
  let digitsBeforeMark = select<i32>(markAt, -1, marks);

  let at = start + writtenDigits + marks;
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
