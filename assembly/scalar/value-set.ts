// A set of the values of an array: 2 ** bits slots, probed in turn, each 0 or a position in the array plus one.

import { hashValues } from '../hash/hash-values';
import { isValid } from '../vector/bitmap';
import { ordinalAt } from '../vector/ordinal';
import { Physical } from '../vector/physical';
import { stringsEqual, viewAt } from '../vector/string-view';
import { isFatal } from './convert';
import { equal128 } from './int128';

function isSameValue(physical: Physical, left: usize, leftRow: u32, right: usize, rightRow: u32): bool {
  if (physical === Physical.I32) return load<u32>(left + (leftRow << 2)) === load<u32>(right + (rightRow << 2));
  if (physical === Physical.I64) return load<u64>(left + (leftRow << 3)) === load<u64>(right + (rightRow << 3));
  if (physical === Physical.String) return stringsEqual(viewAt(left, leftRow), viewAt(right, rightRow));
  if (physical === Physical.I128) return equal128(v128.load(left + (leftRow << 4)), v128.load(right + (rightRow << 4)));
  return ordinalAt(physical, left, leftRow) === ordinalAt(physical, right, rightRow);
}

/** The slot that holds the value, or else the empty one where it belongs. */
function findSlot(
  physical: Physical,
  slots: usize,
  bits: u32,
  members: usize,
  values: usize,
  row: u32,
  hash: u32,
): usize {
  let slot = hash >> (32 - bits);
  for (let entry = load<u32>(slots + (slot << 2)); entry; entry = load<u32>(slots + (slot << 2))) {
    if (inline.always(isSameValue(physical, members, entry - 1, values, row))) break;
    slot = (slot + 1) & ((1 << bits) - 1);
  }
  return slots + (slot << 2);
}

/** The slots start zeroed, and outnumber the members. `hashes` is room for 4 bytes a member. */
export function fillValueSet(
  physical: Physical,
  slots: usize,
  bits: u32,
  members: usize,
  count: u32,
  hashes: usize,
): void {
  hashValues(physical, members, 0, count, 0, hashes);
  for (let row: u32 = 0; row < count; row++) {
    store<u32>(findSlot(physical, slots, bits, members, members, row, load<u32>(hashes + (row << 2))), row + 1);
  }
}

/** Writes each string's position among the members. With `orNull`, one that is not there becomes NULL. */
export function findInValueSet(
  slots: usize,
  bits: u32,
  members: usize,
  views: usize,
  validity: usize,
  orNull: bool,
  count: u32,
  out: usize,
): i32 {
  hashValues(Physical.String, views, 0, count, 0, out);
  for (let row: u32 = 0; row < count; row++) {
    if (!isValid(validity, row)) continue;
    const entry = load<u32>(findSlot(Physical.String, slots, bits, members, views, row, load<u32>(out + (row << 2))));
    if (!entry && isFatal(validity, row, orNull)) return row;
    store<u32>(out + (row << 2), entry - 1);
  }
  return -1;
}

/** Writes a BOOLEAN for each row: whether its value is in the set. */
export function probeValueSet(
  physical: Physical,
  slots: usize,
  bits: u32,
  members: usize,
  values: usize,
  count: u32,
  out: usize,
): void {
  hashValues(physical, values, 0, count, 0, out);
  for (let row: u32 = 0; row < count; row++) {
    const slot = inline.always(findSlot(physical, slots, bits, members, values, row, load<u32>(out + (row << 2))));
    store<u32>(out + (row << 2), <u32>(load<u32>(slot) !== 0));
  }
}
