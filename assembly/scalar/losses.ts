import { isValid, putBit } from '../vector/bitmap';
import { bytesOf, viewAt } from '../vector/string-view';

/** Sets the bits of the texts that have a point or an exponent or, without `wanted`, of the others. Returns how many. */
export function markFractional(views: usize, validity: usize, count: u32, wanted: bool, out: usize): u32 {
  let total: u32 = 0;
  for (let row: u32 = 0; row < count; row++) {
    const view = viewAt(views, row);
    let isFractional = false;
    for (let next = bytesOf(view), end = next + view.length; next < end && !isFractional; next++) {
      const byte = load<u8>(next);
      isFractional = byte === 0x2e || (byte | 0x20) === 0x65;
    }
    const bit = <u32>(isFractional === wanted && isValid(validity, row));
    putBit(out, row, bit);
    total += bit;
  }
  return total;
}

/** The first row that was a value before, and is NULL afterwards or true in `differs`. Otherwise -1. */
export function findChanged(differs: usize, validityBefore: usize, validityAfter: usize, count: u32): i32 {
  for (let row: u32 = 0; row < count; row++) {
    const isChanged = load<i32>(differs + (row << 2)) !== 0 || !isValid(validityAfter, row);
    if (isChanged && isValid(validityBefore, row)) return <i32>row;
  }
  return -1;
}
