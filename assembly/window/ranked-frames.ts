// Quantiles and counts of distinct values in any frame, from a wavelet matrix. `order` lists the rows by value and then by
// row, with the NULLs last. Only the key of a NULL has the matrix's highest bit.

import { compareAt } from '../aggregate/compare-values';
import { Blend, quantilePosition, writeBlend } from '../aggregate/quantile';
import { storeElement } from '../aggregate/value-list';
import { getBit, isValid, putBit } from '../vector/bitmap';
import { Physical, widthOf } from '../vector/physical';
import { spanAt } from './frames';
import { entryAt } from './partitions';
import { levelOf, queryAt, rankKeys, WaveletMatrix, zerosIn } from './wavelet-matrix';

/** What a row's key is. */
export enum RowKey {
  /** The key is the row's place in `order`, which serves quantiles. */
  Place,
  /** One more than the last row before it with the same value, or 0. That serves distinct counts. */
  Predecessor,
}

/** Writes the keys of the rows in part of `order`. */
export function assignRowKeys(
  matrix: WaveletMatrix,
  kind: RowKey,
  physical: Physical,
  values: usize,
  validity: usize,
  order: usize,
  first: u32,
  end: u32,
  keys: usize,
): void {
  const width = widthOf(physical);
  for (let place = first; place < end; place++) {
    const row = entryAt(order, place);
    let key = place;
    if (!isValid(validity, row)) key = 1 << (matrix.levelCount - 1);
    else if (kind === RowKey.Predecessor && place) {
      const before = entryAt(order, place - 1);
      key = compareAt(physical, values + before * width, values + row * width) ? 0 : before + 1;
    }
    store<u32>(keys + (row << 2), key);
  }
}

/** Writes BIGINTs. A value counts at its first row in the span, whose predecessor lies before the span. */
export function countDistinctInSpans(matrix: WaveletMatrix, spans: usize, count: u32, out: usize): void {
  for (let index: u32 = 0; index < count; index++) {
    queryAt(out, index).rank = 0;
    queryAt(out, index).key = spanAt(spans, index).start + 1;
  }
  rankKeys(matrix, spans, count, out);
  // A query with a key of 0 reads as its rank.
  for (let index: u32 = 0; index < count; index++) queryAt(out, index).key = 0;
}

/**
 * For the quantile `numerator / unit` of each frame, writes the ranks of the two values that it lies between, and the
 * share of the second. The queries start as zeros. Returns whether any quantile needs its second value.
 */
export function placeQuantiles(
  matrix: WaveletMatrix,
  spans: usize,
  pieceCount: u32,
  count: u32,
  numerator: f64,
  unit: f64,
  isDescending: bool,
  blend: Blend,
  from: usize,
  to: usize,
  shares: usize,
  validity: usize,
): bool {
  const nulls = levelOf(matrix, matrix.levelCount - 1);
  let anyBetween = false;
  for (let index: u32 = 0; index < count; index++) {
    const size = zerosIn(nulls, spans, pieceCount, count, index);
    putBit(validity, index, <u32>(size !== 0));
    if (!size) continue;
    const position = quantilePosition(size, numerator, unit, blend);
    const share = position - floor(position);
    const rank = isDescending ? size - 1 - <u32>position : <u32>position;
    queryAt(from, index).rank = rank;
    queryAt(to, index).rank = isDescending ? rank - 1 : rank + 1;
    store<f64>(shares + (index << 3), share);
    if (share) anyBetween = true;
  }
  return anyBetween;
}

/** Blends the values whose keys were found for `placeQuantiles`. `elements` is room for two elements of a list. */
export function writeQuantiles(
  physical: Physical,
  values: usize,
  order: usize,
  from: usize,
  to: usize,
  shares: usize,
  validity: usize,
  count: u32,
  unit: f64,
  blend: Blend,
  elements: usize,
  out: usize,
): void {
  for (let index: u32 = 0; index < count; index++) {
    if (!getBit(validity, index)) continue;
    const share = load<f64>(shares + (index << 3));
    storeElement(elements, physical, values, entryAt(order, queryAt(from, index).key));
    if (share) storeElement(elements + 16, physical, values, entryAt(order, queryAt(to, index).key));
    writeBlend(physical, elements, elements + 16, share, unit, blend, out + index * widthOf(physical));
  }
}
