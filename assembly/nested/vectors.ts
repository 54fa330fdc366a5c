// Lists of doubles as vectors in space. They are read where they lie, without unpacking.

import { isValid, putBit } from '../vector/bitmap';
import { bytesOf, viewAt } from '../vector/string-view';

export enum VectorMeasure {
  Distance,
  InnerProduct,
  CosineSimilarity,
}

function total(lanes: v128): f64 {
  return f64x2.extract_lane(lanes, 0) + f64x2.extract_lane(lanes, 1);
}

function term(left: v128, right: v128, ofDifference: bool): v128 {
  const difference = f64x2.sub(left, right);
  return ofDifference ? f64x2.mul(difference, difference) : f64x2.mul(left, right);
}

/** Adds up products, or squared differences. Four sums go side by side, so that no addition waits for the last. */
function sumTerms(left: usize, right: usize, bytes: u32, ofDifference: bool): f64 {
  let first = f64x2.splat(0);
  let second = first;
  let third = first;
  let fourth = first;
  let at: u32 = 0;
  for (; at + 64 <= bytes; at += 64) {
    first = f64x2.add(first, inline.always(term(v128.load(left + at), v128.load(right + at), ofDifference)));
    second = f64x2.add(second, inline.always(term(v128.load(left + at, 16), v128.load(right + at, 16), ofDifference)));
    third = f64x2.add(third, inline.always(term(v128.load(left + at, 32), v128.load(right + at, 32), ofDifference)));
    fourth = f64x2.add(fourth, inline.always(term(v128.load(left + at, 48), v128.load(right + at, 48), ofDifference)));
  }
  let sum = f64x2.add(f64x2.add(first, second), f64x2.add(third, fourth));
  for (; at < bytes; at += 8)
    sum = f64x2.add(sum, inline.always(term(v128.load64_zero(left + at), v128.load64_zero(right + at), ofDifference)));
  return total(sum);
}

function innerProduct(left: usize, right: usize, bytes: u32): f64 {
  return inline.always(sumTerms(left, right, bytes, false));
}

/**
 * Writes a DOUBLE for each pair of lists. Returns a row whose lists differ in length or hold a NULL, or else -1. Empty
 * lists have no cosine, so their bit in `validity` is cleared.
 */
export function measureVectors(
  measure: VectorMeasure,
  lefts: usize,
  rights: usize,
  validity: usize,
  count: u32,
  out: usize,
): i32 {
  for (let row: u32 = 0; row < count; row++) {
    if (!isValid(validity, row)) continue;
    // The header is the length, and is negative if there are NULLs.
    const header = <i32>viewAt(lefts, row).prefix;
    if (header < 0 || header !== <i32>viewAt(rights, row).prefix) return row;
    const left = bytesOf(viewAt(lefts, row)) + 4;
    const right = bytesOf(viewAt(rights, row)) + 4;
    const bytes = header << 3;
    let result =
      measure === VectorMeasure.Distance
        ? sqrt(inline.always(sumTerms(left, right, bytes, true)))
        : innerProduct(left, right, bytes);
    if (measure === VectorMeasure.CosineSimilarity) {
      if (!bytes) putBit(validity, row, 0);
      result /= sqrt(innerProduct(left, left, bytes) * innerProduct(right, right, bytes));
      result = max(min(result, 1), -1);
    }
    store<f64>(out + (row << 3), result);
  }
  return -1;
}
