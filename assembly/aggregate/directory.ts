// A directory is an array of records' addresses, with a dimension for each key. A key's index in its dimension is its
// offset from the lowest value of its range, in steps. NULL has the highest of the `span` offsets.

import { isValid, lowBits } from '../vector/bitmap';
import { Physical } from '../vector/physical';
import { appendRecords, GroupPage, GroupTable } from './group-table';

/** Four offsets from `lows`. One that does not fit its lane is all ones, or has wrapped as no other value can. */
function offsetsAt<T>(address: usize, lows: v128): v128 {
  const first = v128.sub<T>(v128.load(address), lows);
  if (sizeof<T>() === 4) return first;
  const second = v128.sub<T>(v128.load(address, 16), lows);
  const isFar = i32x4.ne(v128.shuffle<i32>(first, second, 1, 3, 5, 7), i32x4.splat(0));
  return v128.or(v128.shuffle<i32>(first, second, 0, 2, 4, 6), isFar);
}

/** A mask whose lane i is all ones if bit i of `bits` is clear. */
function clearLanes(bits: u32): v128 {
  return i32x4.eq(v128.and(i32x4.splat(bits), i32x4(1, 2, 4, 8)), i32x4.splat(0));
}

function addOffsets<T>(values: usize, validity: usize, count: u32, low: i64, span: u32, slots: usize): bool {
  const lows = v128.splat<T>(<T>low);
  const spans = i32x4.splat(span);
  const nullOffsets = i32x4.splat(span - 1);
  let failures = i32x4.splat(0);
  for (let row: u32 = 0; row < count; row += 4) {
    let offsets = inline.always(offsetsAt<T>(values + row * sizeof<T>(), lows));
    let fails = i32x4.ge_u(offsets, nullOffsets);
    if (validity || count - row < 4) {
      const valid = validity ? <u32>load<u8>(validity + (row >> 3)) >> (row & 4) : 15;
      const absent = clearLanes(valid & <u32>lowBits(count - row));
      offsets = v128.bitselect(nullOffsets, offsets, absent);
      fails = v128.andnot(fails, absent);
    }
    failures = v128.or(failures, fails);
    v128.store(slots + (row << 2), i32x4.add(i32x4.mul(v128.load(slots + (row << 2)), spans), offsets));
  }
  return !v128.any_true(failures);
}

function integerAt(physical: Physical, values: usize, row: u32): i64 {
  return physical === Physical.I32 ? <i64>load<i32>(values + (row << 2)) : load<i64>(values + (row << 3));
}

/**
 * Finds the first value that is not a whole number of steps above `low`, and gives its distance from `low`. Gives 0 if
 * there is no such value.
 */
export function findOffStep(physical: Physical, values: usize, validity: usize, count: u32, low: i64, step: u64): u64 {
  let last: u64 = 0;
  for (let row: u32 = 0; row < count; row++) {
    const distance = <u64>(integerAt(physical, values, row) - low);
    if (distance === last || !isValid(validity, row)) continue;
    if (!step || distance % step) return distance;
    last = distance;
  }
  return 0;
}

/**
 * Divides by multiplying with the inverse of the step's odd part, and rotating by the rest. That maps the words onto
 * themselves one to one, and the multiples to their quotients, so anything else is out of the range.
 */
function addStepOffsets(
  physical: Physical,
  values: usize,
  validity: usize,
  count: u32,
  low: i64,
  step: u64,
  span: u32,
  slots: usize,
): bool {
  const shift = ctz(step);
  const odd = step >> shift;
  // Each round of Newton's method doubles the three bits that are right from the start.
  let inverse = odd;
  for (let round = 0; round < 5; round++) inverse *= 2 - odd * inverse;
  for (let row: u32 = 0; row < count; row++) {
    const offset = rotr<u64>(<u64>(inline.always(integerAt(physical, values, row)) - low) * inverse, shift);
    const hasValue = isValid(validity, row);
    if (offset >= span - 1 && hasValue) return false;
    store<u32>(slots + (row << 2), load<u32>(slots + (row << 2)) * span + select<u32>(<u32>offset, span - 1, hasValue));
  }
  return true;
}

/** Extends each row's slot number by the offset of one more key. Returns whether every key was in the range. */
export function addKeyOffsets(
  physical: Physical,
  values: usize,
  validity: usize,
  count: u32,
  low: i64,
  step: u64,
  span: u32,
  slots: usize,
): bool {
  if (step > 1) return addStepOffsets(physical, values, validity, count, low, step, span, slots);
  if (physical === Physical.I32) return addOffsets<i32>(values, validity, count, low, span, slots);
  return addOffsets<i64>(values, validity, count, low, span, slots);
}

/** Enters records that lie `stride` bytes apart, each at its slot. */
export function enterInDirectory(directory: usize, slots: usize, count: u32, first: usize, stride: u32): void {
  for (let row: u32 = 0; row < count; row++)
    store<usize>(directory + (load<u32>(slots + (row << 2)) << 2), first + row * stride);
}

/**
 * `probeGroups` for the listed rows, by a directory that holds every group of the table. Returns how many groups it
 * added, and overwrites the list with the row behind each.
 */
export function probeDirectory(
  table: GroupTable,
  stride: u32,
  directory: usize,
  slots: usize,
  rows: usize,
  count: u32,
  groups: usize,
): u32 {
  const end = changetype<GroupPage>(table.lastPage).end;
  let added: u32 = 0;
  for (let index: u32 = 0; index < count; index++) {
    const row = load<u32>(rows + (index << 2));
    const slot = directory + (load<u32>(slots + (row << 2)) << 2);
    const isNew = <u32>(load<usize>(slot) === 0);
    const record = load<usize>(slot) | ((end + added * stride) & (0 - isNew));
    store<usize>(slot, record);
    store<u32>(rows + (added << 2), row);
    store<usize>(groups + (row << 2), record);
    added += isNew;
  }
  appendRecords(table, stride, added);
  return added;
}
