// A directory is an array of records' addresses. A row's place in it is a number with a digit for each key.
// Each kernel that adds a digit returns whether every row had one. NULL is the highest of the `radix` digits.

import { maskOf, segmentOf } from '../storage/layout';
import { isValid } from '../vector/bitmap';
import { Physical } from '../vector/physical';

function addDigit(places: usize, row: u32, radix: u32, digit: u32): void {
  store<u32>(places + (row << 2), load<u32>(places + (row << 2)) * radix + digit);
}

function addOffsets<T>(values: usize, validity: usize, count: u32, low: i64, radix: u32, places: usize): bool {
  const nullDigit = radix - 1;
  for (let row: u32 = 0; row < count; row++) {
    let digit = <u64>(<i64>load<T>(values + row * sizeof<T>()) - low);
    if (!isValid(validity, row)) digit = nullDigit;
    else if (digit >= nullDigit) return false;
    addDigit(places, row, radix, <u32>digit);
  }
  return true;
}

/** An integer's digit is its distance from `low`. */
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

/** A stored string's digit is its code in the dictionary of `rowset`, so the string itself is not read. */
export function addCodeDigits(refs: usize, count: u32, rowset: usize, column: u32, places: usize): bool {
  const segment = segmentOf(rowset, column);
  const codes = segment.data;
  const width = segment.width;
  const mask = <u32>maskOf(width);
  const radix = segment.entryCount + 1;
  for (let row: u32 = 0; row < count; row++) {
    if (load<usize>(refs + (row << 3), 4) !== rowset) return false;
    addDigit(places, row, radix, load<u32>(codes + load<u32>(refs + (row << 3)) * width) & mask);
  }
  return true;
}
