// A struct is one string of bytes, as a list is:
// - a validity bit for each field, in whole bytes
// - a slot for each field, with its value or, for a string, a u32 for where it starts in the struct and one for its length
// - the bytes of the strings
// What is unused is zero. Structs are built a field at a time: measure, place, put, seal. Until they are sealed, their
// views hold the place and the length so far, however short that is.

import { clearBytes, copyBytes } from '../memory/bytes';
import { getBit, isValid, putBit } from '../vector/bitmap';
import { Physical, widthOf } from '../vector/physical';
import { bytesOf, makeString, viewAt } from '../vector/string-view';
import { copyValue, MAX_NESTED_BYTES } from './lists';

export const STRING_SLOT_BYTES: u32 = 8;

/** Adds a field of strings to the length of each struct, which starts at 0. Returns the sum, or -1 if one is too long. */
export function measureFields(strings: usize, validity: usize, count: u32, structs: usize): f64 {
  let total: u64 = 0;
  for (let row: u32 = 0; row < count; row++) {
    const length = inline.always(isValid(validity, row)) ? viewAt(strings, row).length : 0;
    if (<u64>length + viewAt(structs, row).length > MAX_NESTED_BYTES) return -1;
    viewAt(structs, row).length += length;
    total += length;
  }
  return <f64>total;
}

/** `fixedBytes` is the length of the bits and the slots. */
export function placeStructs(structs: usize, count: u32, fixedBytes: u32, bytes: usize): void {
  let next = bytes;
  for (let row: u32 = 0; row < count; row++) {
    const struct = viewAt(structs, row);
    struct.pointer = next;
    next += fixedBytes + struct.length;
    struct.length = fixedBytes;
  }
  clearBytes(bytes, <u32>(next - bytes));
}

export function putFields(
  physical: Physical,
  field: u32,
  slot: u32,
  values: usize,
  validity: usize,
  count: u32,
  structs: usize,
): void {
  const width = widthOf(physical);
  for (let row: u32 = 0; row < count; row++) {
    if (!inline.always(isValid(validity, row))) continue;
    const struct = viewAt(structs, row);
    const bytes = struct.pointer;
    inline.always(putBit(bytes, field, 1));
    if (physical === Physical.String) {
      const string = viewAt(values, row);
      store<u32>(bytes + slot, struct.length);
      store<u32>(bytes + slot, string.length, 4);
      copyBytes(bytes + struct.length, inline.always(bytesOf(string)), string.length);
      struct.length += string.length;
    } else {
      inline.always(copyValue(width, bytes + slot, values + row * width));
    }
  }
}

export function sealStructs(structs: usize, count: u32): void {
  for (let row: u32 = 0; row < count; row++) {
    const struct = viewAt(structs, row);
    makeString(struct, struct.pointer, struct.length);
  }
}

/** `out` starts as zeros, and the row's bit in `validity` is cleared where the field is NULL. */
export function takeFields(
  physical: Physical,
  field: u32,
  slot: u32,
  structs: usize,
  count: u32,
  out: usize,
  validity: usize,
): void {
  const width = widthOf(physical);
  for (let row: u32 = 0; row < count; row++) {
    if (!getBit(validity, row)) continue;
    const struct = viewAt(structs, row);
    const bytes = inline.always(bytesOf(struct));
    // A row that nothing will read may hold no bytes.
    if (!struct.length || !getBit(bytes, field)) putBit(validity, row, 0);
    else if (physical !== Physical.String) inline.always(copyValue(width, out + row * width, bytes + slot));
    else inline.always(makeString(viewAt(out, row), bytes + load<u32>(bytes + slot), load<u32>(bytes + slot, 4)));
  }
}
