// Packed strings are laid end to end, as in Arrow, with a 32-bit offset for the end of each. A NULL takes no bytes.

import { isValid } from '../vector/bitmap';
import { bytesOf, viewAt } from '../vector/string-view';

export function packedStringBytes(views: usize, validity: usize, count: u32): f64 {
  let total: u64 = 0;
  for (let row: u32 = 0; row < count; row++) {
    if (inline.always(isValid(validity, row))) total += viewAt(views, row).length;
  }
  return <f64>total;
}

/** `out` needs 16 bytes to spare. The ends count from `firstOffset`. */
export function packStrings(
  views: usize,
  validity: usize,
  count: u32,
  out: usize,
  ends: usize,
  firstOffset: u32,
): void {
  let written: u32 = 0;
  for (let row: u32 = 0; row < count; row++) {
    if (inline.always(isValid(validity, row))) {
      const view = viewAt(views, row);
      const length = view.length;
      const bytes = inline.always(bytesOf(view));
      for (let offset: u32 = 0; offset < length; offset += 16) {
        v128.store(out + written + offset, v128.load(bytes + offset));
      }
      written += length;
    }
    store<u32>(ends + (row << 2), firstOffset + written);
  }
}

/** Turns ends that count UTF-8 bytes into ends that count UTF-16 units, as JavaScript's strings do. */
export function recountAsUtf16(bytes: usize, ends: usize, count: u32): void {
  let offset: u32 = 0;
  let units: u32 = 0;
  for (let row: u32 = 0; row < count; row++) {
    for (const end = load<u32>(ends + (row << 2)); offset < end; offset++) {
      const byte = <u32>load<u8>(bytes + offset);
      units += <u32>((byte & 0xc0) !== 0x80) + <u32>(byte >= 0xf0);
    }
    store<u32>(ends + (row << 2), units);
  }
}
