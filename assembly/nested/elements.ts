// These kernels choose among the elements of unpacked lists. One that makes new lists writes their offsets to
// `chosenOffsets`, lists the chosen elements in `chosen`, and returns how many there are.

import { clearBytes } from '../memory/bytes';
import { isValid, putBit } from '../vector/bitmap';
import { ordinalAt } from '../vector/ordinal';
import { Physical } from '../vector/physical';
import { stringsEqual, viewAt } from '../vector/string-view';
import { offsetAt } from './lists';

/** first, first + step, ... as 32-bit numbers. */
export function fillSteps(first: u32, step: u32, count: u32, out: usize): void {
  for (let row: u32 = 0; row < count; row++) store<u32>(out + (row << 2), first + row * step);
}

/** Writes the row of each element's list. `out` needs `LOOSE_BYTES` to spare. */
export function fillParents(offsets: usize, count: u32, out: usize): void {
  for (let row: u32 = 0; row < count; row++) {
    const end = offsetAt(offsets, row + 1);
    let at = offsetAt(offsets, row);
    do {
      v128.store(out + (at << 2), i32x4.splat(row));
      v128.store(out + (at << 2), i32x4.splat(row), 16);
      at += 8;
    } while (at < end);
  }
}

/** Writes each element's position in its list, as a BIGINT that counts from `first`. */
export function fillPositions(offsets: usize, count: u32, first: u32, out: usize): void {
  for (let row: u32 = 0; row < count; row++) {
    const start = offsetAt(offsets, row);
    const end = offsetAt(offsets, row + 1);
    for (let at = start; at < end; at++) store<u64>(out + (at << 3), <u64>(at - start + first));
  }
}

/** Returns the first list that has another length, or -1. With `orNull`, such lists become NULL. */
export function checkLengths(offsets: usize, validity: usize, orNull: bool, count: u32, length: u32): i32 {
  for (let row: u32 = 0; row < count; row++) {
    if (offsetAt(offsets, row + 1) - offsetAt(offsets, row) === length || !isValid(validity, row)) continue;
    if (!orNull) return row;
    putBit(validity, row, 0);
  }
  return -1;
}

/** Writes the position of each list's first element whose BOOLEAN is true, from 1, or else 0. */
export function findElements(offsets: usize, count: u32, tests: usize, out: usize): void {
  const elementCount = offsetAt(offsets, count);
  let row: u32 = 0;
  clearBytes(out, count << 2);
  // Lists end at random, so this searches the elements of all of them at once, and looks for the list of a find.
  for (let at: u32 = 0; at < elementCount; ) {
    const found = i32x4.bitmask(i32x4.ne(v128.load(tests + (at << 2)), i32x4.splat(0)));
    at += ctz(found | 16);
    if (!found || at >= elementCount) continue;
    while (offsetAt(offsets, row + 1) <= at) row++;
    store<u32>(out + (row << 2), at - offsetAt(offsets, row) + 1);
    at = offsetAt(offsets, ++row);
  }
}

/** Chooses the elements whose BOOLEAN is true. */
export function keepElements(
  offsets: usize,
  count: u32,
  tests: usize,
  validity: usize,
  chosenOffsets: usize,
  chosen: usize,
): u32 {
  let total: u32 = 0;
  for (let row: u32 = 0; row < count; row++) {
    store<u32>(chosenOffsets + (row << 2), total);
    const end = offsetAt(offsets, row + 1);
    for (let at = offsetAt(offsets, row); at < end; at++) {
      store<u32>(chosen + (total << 2), at);
      total += load<u32>(tests + (at << 2)) & <u32>isValid(validity, at);
    }
  }
  store<u32>(chosenOffsets + (count << 2), total);
  return total;
}

/**
 * Chooses from one BIGINT position to another, each from 1 or from -1 at the end. Without `steps` the step is 1.
 * Returns -1 - row for a step of 0.
 */
export function sliceElements(
  offsets: usize,
  validity: usize,
  count: u32,
  begins: usize,
  ends: usize,
  steps: usize,
  chosenOffsets: usize,
  chosen: usize,
): i32 {
  let total: u32 = 0;
  for (let row: u32 = 0; row < count; row++) {
    store<u32>(chosenOffsets + (row << 2), total);
    if (!isValid(validity, row)) continue;
    const start = offsetAt(offsets, row);
    const length = <i64>(offsetAt(offsets, row + 1) - start);
    const step = steps ? max<i64>(min<i64>(load<i64>(steps + (row << 3)), i32.MAX_VALUE), i32.MIN_VALUE) : 1;
    if (!step) return -1 - row;
    let low = load<i64>((step > 0 ? begins : ends) + (row << 3));
    let high = load<i64>((step > 0 ? ends : begins) + (row << 3));
    low = max<i64>(low < 0 ? low + length + 1 : low, 1);
    high = min<i64>(high < 0 ? high + length + 1 : high, length);
    for (let at = step > 0 ? low : high; at >= low && at <= high; at += step)
      store<u32>(chosen + (total++ << 2), start + <u32>at - 1);
  }
  store<u32>(chosenOffsets + (count << 2), total);
  return total;
}

function areEqual(physical: Physical, values: usize, validity: usize, left: u32, right: u32): bool {
  if (!isValid(validity, left) || !isValid(validity, right))
    return isValid(validity, left) === isValid(validity, right);
  if (physical === Physical.String) return stringsEqual(viewAt(values, left), viewAt(values, right));
  if (physical === Physical.I128)
    return !v128.any_true(v128.xor(v128.load(values + (left << 4)), v128.load(values + (right << 4))));
  return ordinalAt(physical, values, left) === ordinalAt(physical, values, right);
}

/**
 * Writes for each element the first of its value in its list, and a BOOLEAN for whether that is itself. Returns an
 * element that is not, or -1. `slots` starts as zeros, and has four u32 for each element. A slot holds an element plus
 * 1, so one that an earlier list filled counts as free.
 */
export function markFirstElements(
  physical: Physical,
  values: usize,
  validity: usize,
  hashes: usize,
  offsets: usize,
  count: u32,
  slots: usize,
  firsts: usize,
  out: usize,
): i32 {
  let repeated: i32 = -1;
  for (let row: u32 = 0; row < count; row++) {
    const start = offsetAt(offsets, row);
    const end = offsetAt(offsets, row + 1);
    const mask = u32.MAX_VALUE >> clz((end - start) << 1);
    for (let at = start; at < end; at++) {
      let slot = load<u32>(hashes + (at << 2)) & mask;
      let held = load<u32>(slots + (slot << 2));
      while (held > start && !areEqual(physical, values, validity, held - 1, at)) {
        slot = (slot + 1) & mask;
        held = load<u32>(slots + (slot << 2));
      }
      if (held > start) repeated = at;
      else store<u32>(slots + (slot << 2), at + 1);
      store<u32>(firsts + (at << 2), held > start ? held - 1 : at);
      store<u32>(out + (at << 2), <u32>(held <= start));
    }
  }
  return repeated;
}
