import { compareAt } from '../aggregate/compare-values';
import { sortKeys } from '../merge/sort';
import { isValid } from '../vector/bitmap';
import { ordinalAt } from '../vector/ordinal';
import { Physical, widthOf } from '../vector/physical';
import { offsetAt } from './lists';

/** Writes a packed key for each value. */
export function fillOrdinals(physical: Physical, values: usize, count: u32, isDescending: bool, out: usize): void {
  const flip = isDescending ? i64.MAX_VALUE : i64.MIN_VALUE;
  for (let row: u32 = 0; row < count; row++) store<i64>(out + (row << 3), ordinalAt(physical, values, row) ^ flip);
}

/** Sorts the keys of each list as `sortKeys` does, and lists their elements in `order`. */
export function sortLists(wide: bool, keys: usize, offsets: usize, count: u32, order: usize, spare: usize): void {
  for (let row: u32 = 0; row < count; row++) {
    const start = offsetAt(offsets, row);
    const end = offsetAt(offsets, row + 1);
    sortKeys(wide, keys + (start << (wide ? 4 : 3)), end - start, order + (start << 2), spare);
    for (let at = start; at < end; at++) store<u32>(order + (at << 2), offsetAt(order, at) + start);
  }
}

/**
 * Writes an INTEGER for each value: the position, from 1, of the first of its row's ascending bounds that is not less,
 * or with `isExact` that is equal. It is 0 where there is none. With `isShared`, all rows have the bounds of the first.
 */
export function findBins(
  physical: Physical,
  values: usize,
  validity: usize,
  count: u32,
  bounds: usize,
  offsets: usize,
  isShared: bool,
  isExact: bool,
  out: usize,
): void {
  const width = widthOf(physical);
  for (let row: u32 = 0; row < count; row++) {
    const value = values + row * width;
    const start: u32 = isShared ? 0 : offsetAt(offsets, row);
    const end = isValid(validity, row) ? offsetAt(offsets, isShared ? 1 : row + 1) : start;
    let low = start;
    for (let high = end; low < high; ) {
      const middle = (low + high) >> 1;
      const isBelow = compareAt(physical, bounds + middle * width, value) < 0;
      low = select<u32>(middle + 1, low, isBelow);
      high = select<u32>(high, middle, isBelow);
    }
    const isFound = low < end && !(isExact && compareAt(physical, bounds + low * width, value));
    store<u32>(out + (row << 2), isFound ? low - start + 1 : 0);
  }
}
