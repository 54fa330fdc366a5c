import { isValid } from '../vector/bitmap';
import { Physical } from '../vector/physical';
import { compareStrings, INLINE_STRING_BYTES, stringsEqual, viewAt } from '../vector/string-view';
import { compare128 } from './int128';

// A comparison is the set of outcomes that make it true.
export const WHEN_LESS: u32 = 1;
export const WHEN_EQUAL: u32 = 2;
export const WHEN_GREATER: u32 = 4;

/** NaN is the greatest double. */
function lessLanes<T>(left: v128, right: v128): v128 {
  if (isFloat<T>()) return v128.andnot(f64x2.eq(left, left), f64x2.ge(left, right));
  return v128.lt<T>(left, right);
}

function equalLanes<T>(left: v128, right: v128): v128 {
  if (isFloat<T>()) return v128.or(f64x2.eq(left, right), v128.and(f64x2.ne(left, left), f64x2.ne(right, right)));
  return v128.eq<T>(left, right);
}

function testLanes<T>(isEquality: bool, left: usize, right: usize): v128 {
  return isEquality
    ? equalLanes<T>(v128.load(left), v128.load(right))
    : lessLanes<T>(v128.load(left), v128.load(right));
}

/** Tests for equal or else for less, four rows at a time. `flip` is 1 to negate. */
function compareLanes<T>(isEquality: bool, flip: u32, left: usize, right: usize, count: u32, out: usize): void {
  const flips = i32x4.splat(flip);
  for (let row: u32 = 0; row < count; row += 4) {
    const offset = row * sizeof<T>();
    let truth = inline.always(testLanes<T>(isEquality, left + offset, right + offset));
    if (sizeof<T>() === 8) {
      const upper = inline.always(testLanes<T>(isEquality, left + offset + 16, right + offset + 16));
      truth = i16x8.narrow_i32x4_s(truth, upper);
    }
    v128.store(out + (row << 2), v128.xor(i32x4.shr_u(truth, 31), flips));
  }
}

/** Views decide without a branch, but for long strings that have the same length and prefix. */
function equateStrings(flip: u32, left: usize, right: usize, count: u32, out: usize): void {
  for (let row: u32 = 0; row < count; row++) {
    const a = viewAt(left, row);
    const b = viewAt(right, row);
    const sameHalves = i64x2.bitmask(i64x2.eq(v128.load(changetype<usize>(a)), v128.load(changetype<usize>(b))));
    let isEqual = <u32>(sameHalves === 0b11);
    if (<u32>(sameHalves === 0b01) & <u32>(a.length > INLINE_STRING_BYTES)) isEqual = <u32>stringsEqual(a, b);
    store<u32>(out + (row << 2), isEqual ^ flip);
  }
}

function compareWide(physical: Physical, outcomes: u32, left: usize, right: usize, count: u32, out: usize): void {
  const mask = physical === Physical.Interval ? i64x2(0, -1) : i64x2(-1, -1);
  for (let row: u32 = 0; row < count; row++) {
    const order =
      physical !== Physical.String
        ? compare128(v128.and(v128.load(left + (row << 4)), mask), v128.and(v128.load(right + (row << 4)), mask))
        : compareStrings(viewAt(left, row), viewAt(right, row));
    store<u32>(out + (row << 2), (outcomes >> (<u32>(order >= 0) + <u32>(order > 0))) & 1);
  }
}

/** Compares two vectors row by row, and writes a BOOLEAN for each row. */
export function compareValues(
  physical: Physical,
  outcomes: u32,
  left: usize,
  right: usize,
  count: u32,
  out: usize,
): void {
  // A comparison of two outcomes is the negation of the third.
  const flip = <u32>(popcnt(outcomes) === 2);
  const outcome = flip ? outcomes ^ (WHEN_LESS | WHEN_EQUAL | WHEN_GREATER) : outcomes;
  const isEquality = outcome === WHEN_EQUAL;
  const lesser = outcome === WHEN_GREATER ? right : left;
  const greater = outcome === WHEN_GREATER ? left : right;
  if (physical === Physical.I32) compareLanes<i32>(isEquality, flip, lesser, greater, count, out);
  else if (physical === Physical.I64) compareLanes<i64>(isEquality, flip, lesser, greater, count, out);
  else if (physical === Physical.F64) compareLanes<f64>(isEquality, flip, lesser, greater, count, out);
  else if (physical === Physical.String && isEquality) equateStrings(flip, left, right, count, out);
  else compareWide(physical, outcomes, left, right, count, out);
}

/** Amends what `compareValues` wrote, so that NULL equals NULL and differs from every value. */
export function compareNulls(outcomes: u32, leftValidity: usize, rightValidity: usize, count: u32, out: usize): void {
  for (let row: u32 = 0; row < count; row++) {
    const values = <u32>isValid(leftValidity, row) + <u32>isValid(rightValidity, row);
    if (values < 2) store<u32>(out + (row << 2), <u32>((outcomes & (values ? WHEN_LESS : WHEN_EQUAL)) !== 0));
  }
}
