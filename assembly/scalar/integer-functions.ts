import { isValid } from '../vector/bitmap';
import { loadNarrow, widthOfFormat } from './exact-format';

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

/** Writes TINYINTs. */
export function countSetBits(format: i32, values: usize, count: u32, out: usize): void {
  for (let row: u32 = 0; row < count; row++)
    store<i32>(out + (row << 2), <i32>popcnt(loadNarrow(values, widthOfFormat(format), row) << (64 + format)));
}
