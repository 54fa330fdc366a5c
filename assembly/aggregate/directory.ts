// A directory is an array of records' addresses. A row's place in it is a number with a digit for each key.
// NULL is the highest of the `radix` digits.

import { lowBits } from '../vector/bitmap';
import { Physical } from '../vector/physical';

/** Four distances from `lows`. One that does not fit its lane is all ones, or has wrapped as no other value can. */
function distancesAt<T>(address: usize, lows: v128): v128 {
  const first = v128.sub<T>(v128.load(address), lows);
  if (sizeof<T>() === 4) return first;
  const second = v128.sub<T>(v128.load(address, 16), lows);
  const isFar = i32x4.ne(v128.shuffle<i32>(first, second, 1, 3, 5, 7), i32x4.splat(0));
  return v128.or(v128.shuffle<i32>(first, second, 0, 2, 4, 6), isFar);
}

/** All ones in the lanes whose bit, of the four lowest, is clear. */
function clearLanes(bits: u32): v128 {
  return i32x4.eq(v128.and(i32x4.splat(bits), i32x4(1, 2, 4, 8)), i32x4.splat(0));
}

function addOffsets<T>(values: usize, validity: usize, count: u32, low: i64, radix: u32, places: usize): bool {
  const lows = v128.splat<T>(<T>low);
  const radixes = i32x4.splat(radix);
  const nullDigits = i32x4.splat(radix - 1);
  let failures = i32x4.splat(0);
  for (let row: u32 = 0; row < count; row += 4) {
    let digits = inline.always(distancesAt<T>(values + row * sizeof<T>(), lows));
    let fails = i32x4.ge_u(digits, nullDigits);
    if (validity || count - row < 4) {
      const valid = validity ? <u32>load<u8>(validity + (row >> 3)) >> (row & 4) : 15;
      const absent = clearLanes(valid & <u32>lowBits(count - row));
      digits = v128.bitselect(nullDigits, digits, absent);
      fails = v128.andnot(fails, absent);
    }
    failures = v128.or(failures, fails);
    v128.store(places + (row << 2), i32x4.add(i32x4.mul(v128.load(places + (row << 2)), radixes), digits));
  }
  return !v128.any_true(failures);
}

/** Adds a digit to each place: the integer's distance from `low`. Returns whether every row had one. */
export function addIntegerDigits(
  physical: Physical,
  values: usize,
  validity: usize,
  count: u32,
  low: i64,
  radix: u32,
  places: usize,
): bool {
  if (physical === Physical.I32) return addOffsets<i32>(values, validity, count, low, radix, places);
  return addOffsets<i64>(values, validity, count, low, radix, places);
}
