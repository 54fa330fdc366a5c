import { byteAt, lowerCase } from './characters';
import { powerOfFive } from './double';
import { Numeral } from './numeral';

/** The magnitude of an integer or a DECIMAL. */
@unmanaged
export class Magnitude {
  low: u64;
  high: u64;
}

function multiplyAndAdd(magnitude: Magnitude, factor: u32, addend: u32): void {
  const lowest = (magnitude.low & 0xffffffff) * factor + addend;
  const middle = (magnitude.low >> 32) * factor + (lowest >> 32);
  magnitude.low = (middle << 32) | (lowest & 0xffffffff);
  magnitude.high = magnitude.high * factor + (middle >> 32);
}

/** The numeral written at `at`, times 10 ** scale and rounded half away from zero. False beyond 38 digits. */
export function scaleNumeral(magnitude: Magnitude, numeral: Numeral, at: usize, scale: i32): bool {
  const shift = numeral.exponent + scale;
  const digitCount = numeral.digitCount;
  const keptDigits = digitCount + shift;
  magnitude.high = 0;
  if (shift >= 0 && keptDigits <= 19) {
    magnitude.low = (numeral.digits * powerOfFive(shift)) << shift;
    return true;
  }
  magnitude.low = 0;
  if (digitCount === 0) return true;
  if (keptDigits > 38) return false;
  for (let taken = 0; taken <= keptDigits; at++) {
    const digit: u32 = taken < digitCount ? <u32>load<u8>(at) - 0x30 : 0;
    if (digit > 9 || (digit === 0 && taken === 0)) continue;
    if (taken++ < keptDigits) multiplyAndAdd(magnitude, 10, digit);
    else multiplyAndAdd(magnitude, 1, <u32>(digit >= 5));
  }
  return true;
}

/** Reads 0x1F and 0b101. */
export function scanPrefixedInteger(magnitude: Magnitude, start: usize, end: usize): bool {
  const prefix = lowerCase(byteAt(start + 1, end));
  const radix: u32 = prefix === 0x78 ? 16 : 2;
  if (byteAt(start, end) !== 0x30 || (prefix !== 0x78 && prefix !== 0x62)) return false;
  magnitude.low = magnitude.high = 0;
  let followsDigit = false;
  for (let at = start + 2; at < end; at++) {
    const byte = lowerCase(load<u8>(at));
    if (byte === 0x5f && followsDigit) {
      followsDigit = false;
      continue;
    }
    const digit = byte >= 0x61 ? byte - 0x61 + 10 : byte <= 0x39 ? byte - 0x30 : radix;
    if (digit >= radix || magnitude.high) return false;
    multiplyAndAdd(magnitude, radix, digit);
    followsDigit = true;
  }
  return followsDigit;
}
