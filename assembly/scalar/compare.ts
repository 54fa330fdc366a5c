import { isValid } from '../vector/bitmap';
import { Physical } from '../vector/physical';
import { compareStrings, stringsEqual, viewAt } from '../vector/string-view';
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

function compareLanes<T>(outcomes: u32, left: usize, right: usize, count: u32, out: usize): void {
  const ifLess = i32x4.splat(<i32>((outcomes & WHEN_LESS) !== 0));
  const ifEqual = i32x4.splat(<i32>((outcomes & WHEN_EQUAL) !== 0));
  const ifGreater = i32x4.splat(<i32>((outcomes & WHEN_GREATER) !== 0));
  for (let row: u32 = 0; row < count; row += 16 / sizeof<T>()) {
    const a = v128.load(left + row * sizeof<T>());
    const b = v128.load(right + row * sizeof<T>());
    const truth = v128.bitselect(ifLess, v128.bitselect(ifGreater, ifEqual, lessLanes<T>(b, a)), lessLanes<T>(a, b));
    if (sizeof<T>() === 4) v128.store(out + (row << 2), truth);
    else v128.store64_lane(out + (row << 2), v128.shuffle<i32>(truth, truth, 0, 2, 0, 2), 0);
  }
}

/** Writes BOOLEANs. */
export function compareValues(
  physical: Physical,
  outcomes: u32,
  left: usize,
  right: usize,
  count: u32,
  out: usize,
): void {
  if (physical === Physical.I32) compareLanes<i32>(outcomes, left, right, count, out);
  else if (physical === Physical.I64) compareLanes<i64>(outcomes, left, right, count, out);
  else if (physical === Physical.F64) compareLanes<f64>(outcomes, left, right, count, out);
  else {
    const needsOrder = outcomes !== WHEN_EQUAL && outcomes !== (WHEN_LESS | WHEN_GREATER);
    for (let row: u32 = 0; row < count; row++) {
      let order: i32;
      if (physical === Physical.I128) order = compare128(v128.load(left + (row << 4)), v128.load(right + (row << 4)));
      else if (needsOrder) order = compareStrings(viewAt(left, row), viewAt(right, row));
      else order = <i32>!inline.always(stringsEqual(viewAt(left, row), viewAt(right, row)));
      store<u32>(out + (row << 2), (outcomes >> (<u32>(order >= 0) + <u32>(order > 0))) & 1);
    }
  }
}

/** Amends what `compareValues` wrote, so that NULL equals NULL and differs from every value. */
export function compareNulls(outcomes: u32, leftValidity: usize, rightValidity: usize, count: u32, out: usize): void {
  for (let row: u32 = 0; row < count; row++) {
    const values = <u32>isValid(leftValidity, row) + <u32>isValid(rightValidity, row);
    if (values < 2) store<u32>(out + (row << 2), <u32>((outcomes & (values ? WHEN_LESS : WHEN_EQUAL)) !== 0));
  }
}
