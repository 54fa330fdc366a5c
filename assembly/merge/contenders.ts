import { isValid } from '../vector/bitmap';
import { ordinalAt } from '../vector/ordinal';
import { Physical } from '../vector/physical';

/** Lists the rows whose ordinal is from `low` to `high`, and the NULLs if it keeps those. Returns their number. */
export function selectContenders(
  physical: Physical,
  values: usize,
  validity: usize,
  count: u32,
  low: i64,
  high: i64,
  keepsNulls: bool,
  rows: usize,
): u32 {
  let selected: u32 = 0;
  if (physical === Physical.I64 && !validity && low <= high) {
    // Counts and sums are the commonest first keys, and one comparison tests both their bounds.
    for (let row: u32 = 0; row < count; row++) {
      if (<u64>(load<i64>(values + (row << 3)) - low) <= <u64>(high - low)) store<u32>(rows + (selected++ << 2), row);
    }
    return selected;
  }
  for (let row: u32 = 0; row < count; row++) {
    const ordinal = inline.always(ordinalAt(physical, values, row));
    store<u32>(rows + (selected << 2), row);
    selected += isValid(validity, row) ? <u32>(ordinal >= low) & <u32>(ordinal <= high) : <u32>keepsNulls;
  }
  return selected;
}
