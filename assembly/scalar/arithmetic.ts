import { isValid } from '../vector/bitmap';
import {
  greatestOf,
  isOutside,
  isUnsigned,
  leastOf,
  loadExact,
  magnitudeOf,
  storeExact,
  surelyFits,
  widthOfFormat,
} from './exact-format';
import {
  abs128,
  add128,
  divide128,
  equal128,
  fromI64,
  isNegative128,
  isZero128,
  less128,
  low64,
  multiply128,
  overflow128,
  remainder128,
  subtract128,
} from './int128';
import { boundOf, magnitudeLanes } from './pairs';

export enum Arithmetic {
  Add,
  Subtract,
  Multiply,
  /** Rounds integers toward zero. */
  Divide,
  Remainder,
}

function boundOfResults(operator: Arithmetic, leftBound: f64, rightBound: f64): f64 {
  return operator === Arithmetic.Multiply ? leftBound * rightBound : leftBound + rightBound;
}

function combineLanes<T>(operator: Arithmetic, left: v128, right: v128): v128 {
  if (operator === Arithmetic.Multiply) return v128.mul<T>(left, right);
  if (operator === Arithmetic.Add) return v128.add<T>(left, right);
  return v128.sub<T>(left, right);
}

/** Returns a bound on the magnitude of the true results. */
function combineWrapping<T>(operator: Arithmetic, left: usize, right: usize, count: u32, out: usize): f64 {
  // The last lanes go first and apart, to leave out whatever lies past the last row.
  const lastByte = <i32>(count * sizeof<T>()) - 1;
  const inside = i8x16.le_s(
    i8x16(0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15),
    i8x16.splat(<i8>(lastByte & 15)),
  );
  const last = lastByte & ~15;
  const lastLeft = v128.and(v128.load(left + last), inside);
  const lastRight = v128.and(v128.load(right + last), inside);
  let leftMagnitudes = magnitudeLanes<T>(lastLeft);
  let rightMagnitudes = magnitudeLanes<T>(lastRight);
  v128.store(out + last, combineLanes<T>(operator, lastLeft, lastRight));
  for (let offset = 0; offset < last; offset += 16) {
    const a = v128.load(left + offset);
    const b = v128.load(right + offset);
    leftMagnitudes = v128.or(leftMagnitudes, magnitudeLanes<T>(a));
    rightMagnitudes = v128.or(rightMagnitudes, magnitudeLanes<T>(b));
    v128.store(out + offset, inline.always(combineLanes<T>(operator, a, b)));
  }
  return boundOfResults(operator, boundOf<T>(leftMagnitudes), boundOf<T>(rightMagnitudes));
}

/** Works as `combineWrapping` does, for 128-bit results from operands of 8 or 16 bytes. It computes in 64 bits. */
function combineLowWords(
  operator: Arithmetic,
  left: usize,
  leftWidth: u32,
  right: usize,
  rightWidth: u32,
  count: u32,
  out: usize,
): f64 {
  let leftMagnitudes: i64 = 0;
  let rightMagnitudes: i64 = 0;
  let excess: i64 = 0;
  for (let row: u32 = 0; row < count; row++) {
    const a = load<i64>(left + row * leftWidth);
    const b = load<i64>(right + row * rightWidth);
    if (leftWidth === 16) excess |= load<i64>(left + (row << 4), 8) ^ (a >> 63);
    if (rightWidth === 16) excess |= load<i64>(right + (row << 4), 8) ^ (b >> 63);
    leftMagnitudes |= magnitudeOf(a);
    rightMagnitudes |= magnitudeOf(b);
    let result = a * b;
    if (operator !== Arithmetic.Multiply) result = operator === Arithmetic.Add ? a + b : a - b;
    store<i64>(out + (row << 4), result);
    store<i64>(out + (row << 4), result >> 63, 8);
  }
  return excess ? Infinity : boundOfResults(operator, <f64>leftMagnitudes + 1, <f64>rightMagnitudes + 1);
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

/**
 * The operands have the width of the result, or 8 bytes where that has 16. `Divide` is for integers only. Fails on
 * overflow and division by zero.
 */
export function combineExact(
  operator: Arithmetic,
  format: i32,
  left: usize,
  leftWidth: u32,
  right: usize,
  rightWidth: u32,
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
  if (operator < Arithmetic.Divide && !(operator === Arithmetic.Subtract && isUnsigned(format))) {
    let bound: f64;
    if (width === 4) bound = combineWrapping<i32>(operator, left, right, count, out);
    else if (width === 8) bound = combineWrapping<i64>(operator, left, right, count, out);
    else bound = combineLowWords(operator, left, leftWidth, right, rightWidth, count, out);
    if (surelyFits(bound, format)) return -1;
  }

  const least = leastOf(format);
  const greatest = greatestOf(format);
  for (let row: u32 = 0; row < count; row++) {
    if (!isValid(validity, row)) continue;
    const a = loadExact(left, leftWidth, row);
    const b = loadExact(right, rightWidth, row);
    let result: v128;
    let wraps = false;
    if (operator === Arithmetic.Add) {
      result = add128(a, b);
      wraps = less128(result, a) !== isNegative128(b);
    } else if (operator === Arithmetic.Subtract) {
      result = subtract128(a, b);
      wraps = less128(a, result) !== isNegative128(b);
    } else if (operator === Arithmetic.Multiply) {
      result = multiply128(a, b);
      wraps = equal128(result, overflow128()) && !equal128(a, fromI64(1)) && !equal128(b, fromI64(1));
    } else {
      if (isZero128(b) || (equal128(a, overflow128()) && equal128(b, fromI64(-1)))) return row;
      result = operator === Arithmetic.Divide ? divide128(a, b) : remainder128(a, b);
    }
    if (wraps || isOutside(result, least, greatest)) return row;
    storeExact(out, width, row, result);
  }
  return -1;
}

export function absExact(format: i32, values: usize, validity: usize, count: u32, out: usize): i32 {
  const width = widthOfFormat(format);
  const greatest = greatestOf(format);
  if (width < 16) {
    let magnitudes = i64x2.splat(0);
    for (let offset: u32 = 0; offset < count * width; offset += 16) {
      const lanes = v128.load(values + offset);
      const results = width === 4 ? i32x4.abs(lanes) : i64x2.abs(lanes);
      magnitudes = v128.or(magnitudes, results);
      v128.store(out + offset, results);
    }
    // Only the least integer overflows, and its magnitude has a bit that the greatest lacks. A DECIMAL has no such value.
    const allowed = width === 4 ? i32x4.splat(<i32>low64(greatest)) : i64x2.splat(low64(greatest));
    if (format > 0 || !v128.any_true(v128.andnot(magnitudes, allowed))) return -1;
  }
  for (let row: u32 = 0; row < count; row++) {
    const result = abs128(loadExact(values, width, row));
    if (isOutside(result, i64x2.splat(0), greatest) && isValid(validity, row)) return row;
    storeExact(out, width, row, result);
  }
  return -1;
}
