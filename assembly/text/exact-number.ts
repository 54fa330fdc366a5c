// Magnitudes here are unsigned, since that of the least HUGEINT is 2^127.

import { add128, fromI64, isNegative128, make128, multiply128 } from '../scalar/int128';
import { byteAt, lowerCase, UNDERSCORE } from './characters';
import { powerOfFive } from './double';
import { Numeral } from './numeral';

/** A magnitude that no type holds, even when it is rounded up. */
export function tooLarge(): v128 {
  return i64x2(0, -1);
}

function appendDigit(magnitude: v128, radix: u32, digit: u32): v128 {
  const shifted = multiply128(magnitude, fromI64(radix));
  return isNegative128(v128.or(magnitude, shifted)) ? tooLarge() : add128(shifted, fromI64(digit));
}

/** Reads the digits again, since a numeral holds only 19 of them. */
function roundedDigits(at: usize, digitCount: i32, keptDigits: i32): v128 {
  let magnitude = fromI64(0);
  if (digitCount === 0) return magnitude;
  if (keptDigits > 39) return tooLarge();
  for (let taken = 0; taken <= keptDigits; at++) {
    const digit: u32 = taken < digitCount ? <u32>load<u8>(at) - 0x30 : 0;
    if (digit > 9 || (digit === 0 && taken === 0)) continue;
    magnitude = taken++ < keptDigits ? appendDigit(magnitude, 10, digit) : add128(magnitude, fromI64(digit / 5));
  }
  return magnitude;
}

/** The magnitude of the numeral at `at`, times 10 ** scale and rounded half up, or `tooLarge`. */
export function scaledMagnitude(numeral: Numeral, at: usize, scale: i32): v128 {
  const shift = numeral.exponent + scale;
  const keptDigits = numeral.digitCount + shift;
  if (shift < 0 || keptDigits > 19) return roundedDigits(at, numeral.digitCount, keptDigits);
  return make128((numeral.digits * powerOfFive(shift)) << shift, 0);
}

/** Reads 0x1F and 0b101, and gives `tooLarge` for anything else. */
export function prefixedInteger(start: usize, end: usize): v128 {
  const prefix = lowerCase(byteAt(start + 1, end));
  const radix: u32 = prefix === 0x78 ? 16 : 2;
  if (byteAt(start, end) !== 0x30 || (prefix !== 0x78 && prefix !== 0x62)) return tooLarge();
  let magnitude = fromI64(0);
  let followsDigit = false;
  for (let at = start + 2; at < end; at++) {
    const byte = lowerCase(load<u8>(at));
    if (byte === UNDERSCORE && followsDigit) {
      followsDigit = false;
      continue;
    }
    const digit = byte >= 0x61 ? byte - 0x61 + 10 : byte <= 0x39 ? byte - 0x30 : radix;
    if (digit >= radix) return tooLarge();
    magnitude = appendDigit(magnitude, radix, digit);
    followsDigit = true;
  }
  return followsDigit ? magnitude : tooLarge();
}
