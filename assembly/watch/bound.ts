// A top-N takes in the rows that do not sort after its bound. Each row has a verdict, an `i32` that starts as 0.

import { compareAt } from '../aggregate/compare-values';
import { isValid } from '../vector/bitmap';
import { Physical, widthOf } from '../vector/physical';

/**
 * Lets one sort key settle the verdicts that are still 0: negative before the bound, and positive after it. `bound` is a
 * key as a group's record holds it.
 */
export function placeAgainstBound(
  physical: Physical,
  values: usize,
  validity: usize,
  count: u32,
  bound: usize,
  descending: bool,
  nullsFirst: bool,
  verdicts: usize,
): void {
  const width = widthOf(physical);
  const isBoundNull = <i32>load<u8>(bound + width);
  for (let row: u32 = 0; row < count; row++) {
    if (load<i32>(verdicts + (row << 2))) continue;
    const isNull = <i32>!isValid(validity, row);
    const hasNull = (isNull | isBoundNull) !== 0;
    const order = hasNull ? isNull - isBoundNull : compareAt(physical, values + row * width, bound);
    store<i32>(verdicts + (row << 2), (hasNull ? nullsFirst : descending) ? -order : order);
  }
}

/** Returns how many rows it listed. */
export function listWithinBound(verdicts: usize, count: u32, rows: usize): u32 {
  let listed: u32 = 0;
  for (let row: u32 = 0; row < count; row++)
    if (load<i32>(verdicts + (row << 2)) <= 0) store<u32>(rows + (listed++ << 2), row);
  return listed;
}
