import { isValid } from '../vector/bitmap';
import { greatestOf, isOutside, leastOf, loadExact, storeExact, surelyFits, widthOfFormat } from './exact-format';
import { abs128, add128, isZero128, low64, multiply128, remainder128, subtract128 } from './int128';

export enum Arithmetic {
  Add,
  Subtract,
  Multiply,
  /** Rounds integers toward zero. */
  Divide,
  Remainder,
}

function boundOf<T>(magnitudes: v128): f64 {
  const merged = i64x2.extract_lane(magnitudes, 0) | i64x2.extract_lane(magnitudes, 1);
  return <f64>(sizeof<T>() === 4 ? <i64>(<i32>merged | <i32>(merged >> 32)) : merged) + 1;
}

/** Returns a bound on the magnitude of the true results. */
function combineWrapping<T>(operator: Arithmetic, left: usize, right: usize, count: u32, out: usize): f64 {
  const signShift = <i32>sizeof<T>() * 8 - 1;
  let leftMagnitudes = i64x2.splat(0);
  let rightMagnitudes = i64x2.splat(0);
  // It starts at the end, where it must leave out whatever lies past the last row.
  const lastByte = <i32>(count * sizeof<T>()) - 1;
  let inside = i8x16.le_s(
    i8x16(0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15),
    i8x16.splat(<i8>(lastByte & 15)),
  );
  for (let offset = lastByte & ~15; offset >= 0; offset -= 16) {
    const a = v128.and(v128.load(left + offset), inside);
    const b = v128.and(v128.load(right + offset), inside);
    inside = i64x2.splat(-1);
    leftMagnitudes = v128.or(leftMagnitudes, v128.xor(a, v128.shr<T>(a, signShift)));
    rightMagnitudes = v128.or(rightMagnitudes, v128.xor(b, v128.shr<T>(b, signShift)));
    if (operator === Arithmetic.Multiply) v128.store(out + offset, v128.mul<T>(a, b));
    else v128.store(out + offset, operator === Arithmetic.Add ? v128.add<T>(a, b) : v128.sub<T>(a, b));
  }
  const leftBound = boundOf<T>(leftMagnitudes);
  const rightBound = boundOf<T>(rightMagnitudes);
  return operator === Arithmetic.Multiply ? leftBound * rightBound : leftBound + rightBound;
}

/** `least` is the value whose negation overflows. */
function divideNarrow<T>(
  operator: Arithmetic,
  least: T,
  left: usize,
  right: usize,
  validity: usize,
  count: u32,
  out: usize,
): i32 {
  for (let row: u32 = 0; row < count; row++) {
    const offset = row * sizeof<T>();
    const dividend = load<T>(left + offset);
    const divisor = load<T>(right + offset);
    if (divisor === 0 || (divisor === -1 && dividend <= least)) {
      if (isValid(validity, row)) return row;
    } else {
      store<T>(out + offset, operator === Arithmetic.Divide ? dividend / divisor : dividend % divisor);
    }
  }
  return -1;
}

/** The operands have the width of the result. `Divide` is for integers only. Fails on overflow and division by zero. */
export function combineExact(
  operator: Arithmetic,
  format: i32,
  left: usize,
  right: usize,
  validity: usize,
  count: u32,
  out: usize,
): i32 {
  const width = widthOfFormat(format);
  if (width < 16 && operator >= Arithmetic.Divide) {
    const greatest = low64(greatestOf(format));
    return width === 4
      ? divideNarrow<i32>(operator, <i32>~greatest, left, right, validity, count, out)
      : divideNarrow<i64>(operator, <i64>~greatest, left, right, validity, count, out);
  }
  if (width === 4 && surelyFits(combineWrapping<i32>(operator, left, right, count, out), format)) return -1;
  if (width === 8 && surelyFits(combineWrapping<i64>(operator, left, right, count, out), format)) return -1;

  const least = leastOf(format);
  const greatest = greatestOf(format);
  for (let row: u32 = 0; row < count; row++) {
    if (!isValid(validity, row)) continue;
    const a = loadExact(left, width, row);
    const b = loadExact(right, width, row);
    // A sum of two 38-digit values that wraps still lands outside 38 digits.
    let result: v128;
    if (operator === Arithmetic.Add) result = add128(a, b);
    else if (operator === Arithmetic.Subtract) result = subtract128(a, b);
    else if (operator === Arithmetic.Multiply) result = multiply128(a, b);
    else if (isZero128(b)) return row;
    else result = remainder128(a, b);
    if (isOutside(result, least, greatest)) return row;
    storeExact(out, width, row, result);
  }
  return -1;
}

export function absExact(format: i32, values: usize, validity: usize, count: u32, out: usize): i32 {
  const width = widthOfFormat(format);
  const greatest = greatestOf(format);
  for (let row: u32 = 0; row < count; row++) {
    const result = abs128(loadExact(values, width, row));
    if (isOutside(result, i64x2.splat(0), greatest) && isValid(validity, row)) return row;
    storeExact(out, width, row, result);
  }
  return -1;
}
