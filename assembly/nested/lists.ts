// A list is one string of bytes, so it passes through every operator as a string does. An empty list has none. Others:
// - a u32 with the number of elements, and `HAS_NULLS` if one is NULL
// - with `HAS_NULLS`, a validity bit for each element, in whole bytes
// - the values side by side or, for strings, a u32 for where each ends and then their bytes
// What is unused is zero, so lists of the same elements have the same bytes.
//
// Unpacked, the elements of many lists are one vector. List i has those from `offsets[i]` to before `offsets[i + 1]`.

import { clearBytes, copyLoosely, LOOSE_BYTES } from '../memory/bytes';
import { getBit, isValid, putBit } from '../vector/bitmap';
import { Physical, widthOf } from '../vector/physical';
import { bytesOf, makeString, StringView, viewAt } from '../vector/string-view';

const HAS_NULLS: u32 = 1 << 31;

/** The most bytes that one list or struct may take. */
export const MAX_NESTED_BYTES: u32 = 1 << 28;

export function offsetAt(offsets: usize, row: u32): u32 {
  return load<u32>(offsets + (row << 2));
}

/** A view's prefix is the header, so this reads no bytes outside the view. */
export function lengthOf(list: StringView): u32 {
  return list.prefix & ~HAS_NULLS;
}

export function bitmapBytesOf(header: u32): u32 {
  return header & HAS_NULLS ? ((header & ~HAS_NULLS) + 7) >> 3 : 0;
}

/** Writes a BIGINT for each list. */
export function measureLists(lists: usize, count: u32, out: usize): void {
  for (let row: u32 = 0; row < count; row++) store<u64>(out + (row << 3), <u64>lengthOf(viewAt(lists, row)));
}

/** Writes the offsets for BIGINT lengths, of which a NULL or negative one is 0. Returns their sum. */
export function lengthsToOffsets(lengths: usize, validity: usize, count: u32, offsets: usize): f64 {
  let total: u64 = 0;
  for (let row: u32 = 0; row < count; row++) {
    store<u32>(offsets + (row << 2), <u32>total);
    if (isValid(validity, row)) total += min<i64>(max<i64>(load<i64>(lengths + (row << 3)), 0), u32.MAX_VALUE);
  }
  store<u32>(offsets + (count << 2), <u32>total);
  return <f64>total;
}

/** Clears the bits of NULL elements in `validity`, and returns whether there was one. `values` needs `LOOSE_BYTES` to spare. */
export function unpackLists(
  physical: Physical,
  lists: usize,
  offsets: usize,
  count: u32,
  values: usize,
  validity: usize,
): bool {
  const width = widthOf(physical);
  let headers: u32 = 0;
  for (let row: u32 = 0; row < count; row++) {
    const first = offsetAt(offsets, row);
    const length = offsetAt(offsets, row + 1) - first;
    if (!length) continue;
    const header = viewAt(lists, row).prefix;
    const bitmap = inline.always(bytesOf(viewAt(lists, row))) + 4;
    const slots = bitmap + bitmapBytesOf(header);
    headers |= header;
    if (header & HAS_NULLS) for (let at: u32 = 0; at < length; at++) putBit(validity, first + at, getBit(bitmap, at));
    if (physical !== Physical.String) {
      inline.always(copyLoosely(values + first * width, slots, length * width));
      continue;
    }
    const bytes = slots + (length << 2);
    for (let at: u32 = 0, start: u32 = 0; at < length; at++) {
      const end = offsetAt(slots, at);
      inline.always(makeString(viewAt(values, first + at), bytes + start, end - start));
      start = end;
    }
  }
  return (headers & HAS_NULLS) !== 0;
}

function headerOf(validity: usize, first: u32, length: u32): u32 {
  for (let at: u32 = 0; at < length; at++) if (!getBit(validity, first + at)) return length | HAS_NULLS;
  return length;
}

/** The room that `packLists` needs, or -1 if a list would pass `MAX_NESTED_BYTES`. */
export function packedListBytes(physical: Physical, values: usize, validity: usize, offsets: usize, count: u32): f64 {
  const slotBytes: u64 = physical === Physical.String ? 4 : widthOf(physical);
  let total: u64 = LOOSE_BYTES;
  for (let row: u32 = 0; row < count; row++) {
    const first = offsetAt(offsets, row);
    const end = offsetAt(offsets, row + 1);
    let bytes: u64 = 4 + ((end - first + 7) >> 3) + (end - first) * slotBytes;
    if (physical === Physical.String)
      for (let at = first; at < end; at++) if (inline.always(isValid(validity, at))) bytes += viewAt(values, at).length;
    if (bytes > MAX_NESTED_BYTES) return -1;
    total += bytes;
  }
  return <f64>total;
}

/** Writes the ends and the bytes of the strings, and returns the address after them. */
function putStrings(views: usize, validity: usize, first: u32, length: u32, ends: usize): usize {
  const bytes = ends + (length << 2);
  let end: u32 = 0;
  for (let at: u32 = 0; at < length; at++) {
    if (inline.always(isValid(validity, first + at))) {
      const view = viewAt(views, first + at);
      const source = inline.always(bytesOf(view));
      const size = view.length;
      inline.always(copyLoosely(bytes + end, source, size));
      end += size;
    }
    store<u32>(ends + (at << 2), end);
  }
  return bytes + end;
}

export function packLists(
  physical: Physical,
  values: usize,
  validity: usize,
  offsets: usize,
  count: u32,
  bytes: usize,
  out: usize,
): void {
  const width = widthOf(physical);
  let next = bytes;
  for (let row: u32 = 0; row < count; row++) {
    const first = offsetAt(offsets, row);
    const length = offsetAt(offsets, row + 1) - first;
    const header = validity ? headerOf(validity, first, length) : length;
    const start = next;
    const slots = start + 4 + bitmapBytesOf(header);
    store<u32>(start, header);
    if (physical === Physical.String) {
      next = putStrings(values, validity, first, length, slots);
    } else {
      inline.always(copyLoosely(slots, values + first * width, length * width));
      next = slots + length * width;
    }
    if (header & HAS_NULLS) {
      store<u8>(slots - 1, 0);
      for (let at: u32 = 0; at < length; at++) {
        const bit = getBit(validity, first + at);
        putBit(start + 4, at, bit);
        if (!bit && physical !== Physical.String) clearBytes(slots + at * width, width);
      }
    }
    inline.always(makeString(viewAt(out, row), start, length ? <u32>(next - start) : 0));
  }
}

export function copyValue(width: u32, target: usize, source: usize): void {
  if (width === 4) store<u32>(target, load<u32>(source));
  else if (width === 8) store<u64>(target, load<u64>(source));
  else v128.store(target, v128.load(source));
}

/**
 * Takes the element at a BIGINT position, from 1 or from -1 at the end. `out` starts as zeros, and the row's bit in
 * `validity` is cleared where there is no value.
 */
export function takeElements(
  physical: Physical,
  lists: usize,
  positions: usize,
  count: u32,
  out: usize,
  validity: usize,
): void {
  const width = widthOf(physical);
  for (let row: u32 = 0; row < count; row++) {
    if (!getBit(validity, row)) continue;
    const list = viewAt(lists, row);
    const length = lengthOf(list);
    const position = load<i64>(positions + (row << 3));
    const index = <u64>(position < 0 ? position + length : position - 1);
    const at = <u32>index;
    const bitmap = inline.always(bytesOf(list)) + 4;
    if (index >= length || (list.prefix & HAS_NULLS && !getBit(bitmap, at))) {
      putBit(validity, row, 0);
      continue;
    }
    const slots = bitmap + bitmapBytesOf(list.prefix);
    if (physical === Physical.String) {
      const start = at ? offsetAt(slots, at - 1) : 0;
      inline.always(makeString(viewAt(out, row), slots + (length << 2) + start, offsetAt(slots, at) - start));
    } else {
      inline.always(copyValue(width, out + row * width, slots + at * width));
    }
  }
}
