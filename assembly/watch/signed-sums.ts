// These kernels add to the states of an ordinary count or exact sum, and subtract from them.

import { addToCount } from '../aggregate/count';
import { stateOf } from '../aggregate/state';
import { addNarrow, addWide, ExactSum } from '../aggregate/sum';
import { isValid } from '../vector/bitmap';
import { Physical } from '../vector/physical';
import { signAt } from './signs';

/** Adds the signs of the rows that have a value or, without `areValid`, of the NULLs. */
export function countSigned(
  groups: usize,
  offset: usize,
  validity: usize,
  areValid: bool,
  signs: usize,
  count: u32,
): void {
  for (let row: u32 = 0; row < count; row++)
    if (isValid(validity, row) === areValid) addToCount(stateOf(groups, offset, row), signAt(signs, row));
}

/** A value is taken away by adding its complement and then 1, since the least value cannot be negated. */
export function sumSigned(
  groups: usize,
  offset: usize,
  physical: Physical,
  values: usize,
  validity: usize,
  signs: usize,
  count: u32,
): void {
  for (let row: u32 = 0; row < count; row++) {
    const sign = signAt(signs, row);
    if (!sign || !isValid(validity, row)) continue;
    const sum = changetype<ExactSum>(stateOf(groups, offset, row));
    const flip = sign >> 63;
    if (physical === Physical.I128) {
      addWide(sum, load<i64>(values + (row << 4)) ^ flip, load<i64>(values + (row << 4), 8) ^ flip);
      addWide(sum, -flip, 0);
      continue;
    }
    const value = physical === Physical.I32 ? <i64>load<i32>(values + (row << 2)) : load<i64>(values + (row << 3));
    addNarrow(sum, value ^ flip);
    addNarrow(sum, -flip);
  }
}

/** Starts each group's state from its total: a count from 8 bytes, and a sum from 16. */
export function storeTotals(
  groups: usize,
  offset: usize,
  width: u32,
  totals: usize,
  validity: usize,
  count: u32,
): void {
  for (let row: u32 = 0; row < count; row++) {
    if (!isValid(validity, row)) continue;
    const sum = changetype<ExactSum>(stateOf(groups, offset, row));
    sum.low = load<i64>(totals + row * width);
    if (width === 16) sum.middle = load<i64>(totals + row * width, 8) - (sum.low >> 63);
  }
}
