// An ordinal is a 64-bit integer that never decreases as its value grows. Block minimums and maximums, pushed-down
// ranges and packed rowkeys are all in ordinals. They are exact, but for strings and for 128-bit values past 64 bits.

import { isValid } from './bitmap';
import { ordinalOfDouble, Physical } from './physical';
import { INLINE_STRING_BYTES, viewAt } from './string-view';

function ordinalOfWide(address: usize): i64 {
  const low = load<i64>(address);
  const high = load<i64>(address, 8);
  if (high === low >> 63) return low;
  return high < 0 ? i64.MIN_VALUE : i64.MAX_VALUE;
}

/** The first eight bytes, padded with zeros, as a number that compares as they do. */
export function leadingBytes(bytes: usize, length: u32): u64 {
  const word = length >= 8 ? load<u64>(bytes) : load<u64>(bytes) & (((<u64>1) << (length << 3)) - 1);
  return bswap<u64>(word);
}

/** A view pads a short string with zeros, so eight bytes are always there. */
function ordinalOfString(views: usize, row: u32): i64 {
  const view = viewAt(views, row);
  const bytes = v128.load64_zero(
    select<usize>(changetype<usize>(view) + 4, view.pointer, view.length <= INLINE_STRING_BYTES),
  );
  return (
    i64x2.extract_lane(i8x16.shuffle(bytes, bytes, 7, 6, 5, 4, 3, 2, 1, 0, 8, 9, 10, 11, 12, 13, 14, 15), 0) ^
    i64.MIN_VALUE
  );
}

export function ordinalAt(physical: Physical, values: usize, row: u32): i64 {
  if (physical === Physical.I32) return load<i32>(values + (row << 2));
  if (physical === Physical.I64) return load<i64>(values + (row << 3));
  if (physical === Physical.F64) return ordinalOfDouble(load<f64>(values + (row << 3)));
  if (physical === Physical.Interval) return load<i64>(values + (row << 4), 8);
  return physical === Physical.I128 ? ordinalOfWide(values + (row << 4)) : inline.always(ordinalOfString(values, row));
}

/** Whether values with ordinals in this range are equal whenever their ordinals are. */
export function areOrdinalsExact(physical: Physical, low: i64, high: i64): bool {
  if (physical === Physical.I128) return low > i64.MIN_VALUE && high < i64.MAX_VALUE;
  return physical !== Physical.String;
}

/** The range is empty while `low > high`. */
@unmanaged
export class OrdinalRange {
  low: i64;
  high: i64;
}

export function clearRange(range: OrdinalRange): void {
  range.low = i64.MAX_VALUE;
  range.high = i64.MIN_VALUE;
}

export function widenRange(range: OrdinalRange, low: i64, high: i64): void {
  range.low = min(range.low, low);
  range.high = max(range.high, high);
}

/**
 * Widens the range to hold the values, which must have no NULL and fill at least one SIMD vector. The last vector may
 * read some of them again.
 */
function measureInt32s(range: OrdinalRange, values: usize, count: u32): void {
  let lows = v128.load(values + (count << 2) - 16);
  let highs = lows;
  for (let row: u32 = 0; row + 4 < count; row += 4) {
    lows = i32x4.min_s(lows, v128.load(values + (row << 2)));
    highs = i32x4.max_s(highs, v128.load(values + (row << 2)));
  }
  for (let lane = 0; lane < 4; lane++) {
    widenRange(range, i32x4.extract_lane(lows, 0), i32x4.extract_lane(highs, 0));
    lows = i32x4.shuffle(lows, lows, 1, 2, 3, 0);
    highs = i32x4.shuffle(highs, highs, 1, 2, 3, 0);
  }
}

function measureInt64s(range: OrdinalRange, values: usize, count: u32): void {
  let low = range.low;
  let high = range.high;
  for (let row: u32 = 0; row < count; row++) {
    const value = load<i64>(values + (row << 3));
    if (value < low) low = value;
    if (value > high) high = value;
  }
  widenRange(range, low, high);
}

/** Widens the range to hold the values. Returns how many of them are NULL. */
export function measureValues(
  range: OrdinalRange,
  physical: Physical,
  values: usize,
  validity: usize,
  count: u32,
): u32 {
  if (!validity && count >= 4 && (physical === Physical.I32 || physical === Physical.I64)) {
    if (physical === Physical.I32) measureInt32s(range, values, count);
    else measureInt64s(range, values, count);
    return 0;
  }
  let low = range.low;
  let high = range.high;
  let nullCount: u32 = 0;
  for (let row: u32 = 0; row < count; row++) {
    if (!isValid(validity, row)) {
      nullCount++;
      continue;
    }
    const ordinal = inline.always(ordinalAt(physical, values, row));
    if (ordinal < low) low = ordinal;
    if (ordinal > high) high = ordinal;
  }
  widenRange(range, low, high);
  return nullCount;
}

/** Whether the ordinal of any of the values lies in the range. */
export function meetsRange(range: OrdinalRange, physical: Physical, values: usize, validity: usize, count: u32): bool {
  for (let row: u32 = 0; row < count; row++) {
    const ordinal = ordinalAt(physical, values, row);
    if (ordinal >= range.low && ordinal <= range.high && isValid(validity, row)) return true;
  }
  return false;
}
