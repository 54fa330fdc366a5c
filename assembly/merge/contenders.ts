import { isValid, lowBits } from '../vector/bitmap';
import { ordinalAt } from '../vector/ordinal';
import { Physical } from '../vector/physical';

/** Tests 64 values at a time, by SIMD. `span` is the highest that passes, less `low`. */
function selectNarrow(
  values: usize,
  validity: usize,
  count: u32,
  low: i32,
  span: u32,
  keepsNulls: bool,
  rows: usize,
): u32 {
  const lows = i32x4.splat(low);
  const spans = i32x4.splat(span);
  let out = rows;
  for (let first: u32 = 0; first < count; first += 64) {
    let bits: u64 = 0;
    for (let bit: u32 = 0, end = min<u32>(64, count - first); bit < end; bit += 4) {
      const places = i32x4.sub(v128.load(values + ((first + bit) << 2)), lows);
      bits |= (<u64>i32x4.bitmask(i32x4.le_u(places, spans))) << bit;
    }
    const valid = validity ? load<u64>(validity + (first >> 3)) : u64.MAX_VALUE;
    bits = (keepsNulls ? bits | ~valid : bits & valid) & lowBits(count - first);
    for (; bits; bits &= bits - 1, out += 4) store<u32>(out, first + <u32>ctz(bits));
  }
  return (out - rows) >> 2;
}

/** Lists the rows whose ordinal is from `low` to `high`, and the NULL rows if those are kept. Returns their number. */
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
  const narrowLow = max<i64>(low, i32.MIN_VALUE);
  const narrowHigh = min<i64>(high, i32.MAX_VALUE);
  if (physical === Physical.I32 && narrowLow <= narrowHigh)
    return selectNarrow(values, validity, count, <i32>narrowLow, <u32>(narrowHigh - narrowLow), keepsNulls, rows);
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
