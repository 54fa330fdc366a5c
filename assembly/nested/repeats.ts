// These kernels read the `firsts` that `markFirstElements` writes.

import { isValid } from '../vector/bitmap';
import { offsetAt } from './lists';

/** Adds the BIGINT of each element that repeats another to that of the first. */
export function addToFirsts(firsts: usize, count: u32, numbers: usize): void {
  for (let at: u32 = 0; at < count; at++) {
    const first = numbers + (offsetAt(firsts, at) << 3);
    if (offsetAt(firsts, at) !== at) store<i64>(first, load<i64>(first) + load<i64>(numbers + (at << 3)));
  }
}

/**
 * Each list has a head of a BIGINT length. Writes a BOOLEAN for each element: whether it comes after the head, is not
 * NULL, and is in the head too or, without `isInHead`, is not.
 */
export function markShared(
  offsets: usize,
  heads: usize,
  headValidity: usize,
  count: u32,
  firsts: usize,
  validity: usize,
  isInHead: bool,
  out: usize,
): void {
  for (let row: u32 = 0; row < count; row++) {
    const end = offsetAt(offsets, row + 1);
    const tail = offsetAt(offsets, row) + (isValid(headValidity, row) ? load<u32>(heads + (row << 3)) : 0);
    for (let at = offsetAt(offsets, row); at < end; at++) {
      const isWanted = <u32>(offsetAt(firsts, at) < tail === isInHead);
      store<u32>(out + (at << 2), <u32>(at >= tail) & <u32>isValid(validity, at) & isWanted);
    }
  }
}
