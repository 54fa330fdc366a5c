import { isValid } from '../vector/bitmap';
import { greatestOf, isOutside, loadExact, loadNarrow, widthOfFormat } from './exact-format';
import {
  abs128,
  divide128,
  fromI64,
  high64,
  isNegative128,
  isZero128,
  leadingZeros128,
  less128,
  low64,
  multiply128,
  remainder128,
  shiftLeft128,
  shiftRight128,
} from './int128';

export enum IntegerFunction {
  And,
  Or,
  Xor,
  ShiftLeft,
  ShiftRight,
  Gcd,
  Lcm,
}

/** Unsigned, so that the least integer has a magnitude. */
function greatestCommonDivisor(left: u64, right: u64): u64 {
  let divisor = left;
  for (let rest = right; rest; ) {
    const next = divisor % rest;
    divisor = rest;
    rest = next;
  }
  return divisor;
}

/** Works as `combineIntegers` does, on values of 16 bytes. */
function combineWide(
  operation: IntegerFunction,
  format: i32,
  left: usize,
  right: usize,
  validity: usize,
  count: u32,
  out: usize,
): i32 {
  const zero = i64x2.splat(0);
  for (let row: u32 = 0; row < count; row++) {
    if (!isValid(validity, row)) continue;
    const a = v128.load(left + (row << 4));
    const b = v128.load(right + (row << 4));
    let result = a;
    if (operation === IntegerFunction.And) result = v128.and(a, b);
    else if (operation === IntegerFunction.Or) result = v128.or(a, b);
    else if (operation === IntegerFunction.Xor) result = v128.xor(a, b);
    else if (operation === IntegerFunction.ShiftRight) {
      result = isOutside(b, zero, fromI64(127)) ? zero : shiftRight128(a, <i32>low64(b));
    } else if (operation === IntegerFunction.ShiftLeft) {
      if (isNegative128(v128.or(a, b))) return row;
      if (!isZero128(a) && !less128(b, fromI64(leadingZeros128(a)))) return row;
      result = shiftLeft128(a, <i32>low64(b) & 127);
      if (less128(greatestOf(format), result)) return row;
    } else {
      for (let rest = b; !isZero128(rest); ) {
        const next = remainder128(result, rest);
        result = rest;
        rest = next;
      }
      if (operation === IntegerFunction.Lcm && !isZero128(result)) result = multiply128(a, divide128(b, result));
      result = abs128(result);
      if (isNegative128(result)) return row;
    }
    v128.store(out + (row << 4), result);
  }
  return -1;
}

/** The operands and the result have one integer format. Fails on overflow, and on a negative operand of `<<`. */
export function combineIntegers(
  operation: IntegerFunction,
  format: i32,
  left: usize,
  right: usize,
  validity: usize,
  count: u32,
  out: usize,
): i32 {
  const width = widthOfFormat(format);
  if (width === 16) return combineWide(operation, format, left, right, validity, count, out);
  const bits = <i64>-format;
  for (let row: u32 = 0; row < count; row++) {
    const a = loadNarrow(left, width, row);
    const b = loadNarrow(right, width, row);
    let result: i64;
    let fails = false;
    if (operation === IntegerFunction.And) result = a & b;
    else if (operation === IntegerFunction.Or) result = a | b;
    else if (operation === IntegerFunction.Xor) result = a ^ b;
    else if (operation === IntegerFunction.ShiftRight) result = <u64>b < <u64>bits ? a >> b : 0;
    else if (operation === IntegerFunction.ShiftLeft) {
      fails = (a | b) < 0 || (a !== 0 && b >= clz(a) - (64 - bits));
      result = a << b;
    } else {
      result = greatestCommonDivisor(abs(a), abs(b));
      if (operation === IntegerFunction.Lcm && result !== 0) {
        const factor = <u64>abs(b) / <u64>result;
        fails = factor !== 0 && <u64>abs(a) > <u64>i64.MAX_VALUE / factor;
        result = abs(a) * factor;
      }
      if (result < 0) fails = true;
    }
    if (fails && isValid(validity, row)) return row;
    if (width === 8) store<i64>(out + (row << 3), result);
    else store<i32>(out + (row << 2), <i32>result);
  }
  return -1;
}

/** Writes TINYINTs, so that as in DuckDB 128 bits count as -128. */
export function countSetBits(format: i32, values: usize, count: u32, out: usize): void {
  const width = widthOfFormat(format);
  for (let row: u32 = 0; row < count; row++) {
    const value = loadExact(values, width, row);
    const bits = width === 16 ? popcnt(low64(value)) + popcnt(high64(value)) : popcnt(low64(value) << (64 + format));
    store<i32>(out + (row << 2), <i8>bits);
  }
}
