// These kernels check that lists and structs from a file are laid out as lists.ts and structs.ts say. A NULL has no
// bytes, and passes.

import { getBit, isValid } from '../vector/bitmap';
import { Physical, widthOf } from '../vector/physical';
import { bytesOf, StringView, viewAt } from '../vector/string-view';
import { bitmapBytesOf, lengthOf, offsetAt } from './lists';

function isListSound(physical: Physical, list: StringView): bool {
  const length = lengthOf(list);
  const slotBytes = physical === Physical.String ? 4 : widthOf(physical);
  const fixedBytes = <u64>length * slotBytes + bitmapBytesOf(list.prefix) + 4;
  if (length === 0 || fixedBytes > list.length) return list.length === 0;
  let end: u32 = 0;
  const slots = bytesOf(list) + <u32>fixedBytes - length * slotBytes;
  for (let at: u32 = 0; physical === Physical.String && at < length; at++) {
    if (offsetAt(slots, at) < end) return false;
    end = offsetAt(slots, at);
  }
  return fixedBytes + end === list.length;
}

/** `physical` is that of the elements. `size` is their number in an ARRAY, or 0. */
export function areListsSound(physical: Physical, size: u32, lists: usize, validity: usize, count: u32): bool {
  for (let row: u32 = 0; row < count; row++) {
    const list = viewAt(lists, row);
    if (!isListSound(physical, list) || (size && isValid(validity, row) && lengthOf(list) !== size)) return false;
  }
  return true;
}

/** Whether each struct has its bits and its slots, which take `fixedBytes`. */
export function areStructsWhole(fixedBytes: u32, structs: usize, validity: usize, count: u32): bool {
  for (let row: u32 = 0; row < count; row++)
    if (isValid(validity, row) && viewAt(structs, row).length < fixedBytes) return false;
  return true;
}

/** Whether a field's string lies within its struct. The structs must be whole. */
export function areFieldsSound(field: u32, slot: u32, structs: usize, count: u32): bool {
  for (let row: u32 = 0; row < count; row++) {
    const struct = viewAt(structs, row);
    const bytes = bytesOf(struct);
    if (!struct.length || !getBit(bytes, field)) continue;
    if (<u64>load<u32>(bytes + slot) + load<u32>(bytes + slot, 4) > struct.length) return false;
  }
  return true;
}
