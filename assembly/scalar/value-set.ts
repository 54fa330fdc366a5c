// A set of the values of an array: 2 ** bits slots, probed in turn, each 0 or a position in the array plus one.

import { lowBits } from '../vector/bitmap';
import { ordinalOfDouble, Physical } from '../vector/physical';
import { bytesOf, stringsEqual, viewAt } from '../vector/string-view';
import { equal128 } from './int128';

function mix(word: u64): u64 {
  return (word ^ (word >> 32)) * 0x9e3779b97f4a7c15;
}

/** Equal only for equal values, if they are of up to 8 bytes. */
function narrowKey(physical: Physical, values: usize, row: u32): u64 {
  if (physical === Physical.I32) return load<u32>(values + (row << 2));
  const word = load<u64>(values + (row << 3));
  return physical === Physical.I64 ? word : ordinalOfDouble(reinterpret<f64>(word));
}

function wideKey(physical: Physical, values: usize, row: u32): u64 {
  const view = viewAt(values, row);
  const bytes = physical === Physical.String ? bytesOf(view) : values + (row << 4);
  const length: u32 = physical === Physical.String ? view.length : 16;
  let key: u64 = length;
  for (let offset: u32 = 0; offset < length; offset += 8) {
    key = mix(key) ^ (load<u64>(bytes + offset) & lowBits(min(length - offset, 8) << 3));
  }
  return key;
}

/** The slot that holds the value, or else the empty one where it belongs. */
function findSlot(physical: Physical, slots: usize, bits: u32, members: usize, values: usize, row: u32): usize {
  const isWide = physical === Physical.String || physical === Physical.I128;
  const key = isWide ? wideKey(physical, values, row) : inline.always(narrowKey(physical, values, row));
  let slot = <u32>(mix(key) >> (64 - bits));
  for (let entry = load<u32>(slots + (slot << 2)); entry; entry = load<u32>(slots + (slot << 2))) {
    let isMatch: bool;
    if (!isWide) isMatch = inline.always(narrowKey(physical, members, entry - 1)) === key;
    else if (physical === Physical.String) isMatch = stringsEqual(viewAt(members, entry - 1), viewAt(values, row));
    else isMatch = equal128(v128.load(members + ((entry - 1) << 4)), v128.load(values + (row << 4)));
    if (isMatch) break;
    slot = (slot + 1) & ((1 << bits) - 1);
  }
  return slots + (slot << 2);
}

/** The slots start zeroed, and outnumber the members. */
export function fillValueSet(physical: Physical, slots: usize, bits: u32, members: usize, count: u32): void {
  for (let row: u32 = 0; row < count; row++)
    store<u32>(findSlot(physical, slots, bits, members, members, row), row + 1);
}

/** Writes BOOLEANs. */
export function probeValueSet(
  physical: Physical,
  slots: usize,
  bits: u32,
  members: usize,
  values: usize,
  count: u32,
  out: usize,
): void {
  for (let row: u32 = 0; row < count; row++) {
    const slot = inline.always(findSlot(physical, slots, bits, members, values, row));
    store<u32>(out + (row << 2), <u32>(load<u32>(slot) !== 0));
  }
}
