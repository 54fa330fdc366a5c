import { isUtf8 } from '../text/utf8-lanes';
import { isValid } from '../vector/bitmap';
import { bytesOf, INLINE_STRING_BYTES, makeString, viewAt } from '../vector/string-view';

/** One of the buffers that Arrow's string views point into. */
@unmanaged
export class TextBuffer {
  bytes: usize;
  length: u32;
}

/**
 * Views of packed strings, from `count + 1` 64-bit offsets. `bytes` holds the text from the first offset to the last.
 * Gives the first row whose offsets are out of order, or -1.
 */
export function unpackStrings(offsets: usize, validity: usize, count: u32, bytes: usize, out: usize): i32 {
  const first = load<i64>(offsets);
  const last = load<i64>(offsets + (count << 3));
  for (let row: u32 = 0; row < count; row++) {
    const start = load<i64>(offsets + (row << 3));
    const end = load<i64>(offsets + (row << 3), 8);
    if (end < start || end > last) return row;
    const length = inline.always(isValid(validity, row)) ? <u32>(end - start) : 0;
    inline.always(makeString(viewAt(out, row), bytes + <usize>(start - first), length));
  }
  return -1;
}

/**
 * Rewrites Arrow's string views in place. A long one holds a buffer's number and an offset in its last eight bytes.
 * Gives the first row that points outside the buffers, or -1.
 */
export function adoptViews(views: usize, validity: usize, count: u32, buffers: usize, bufferCount: u32): i32 {
  for (let row: u32 = 0; row < count; row++) {
    const view = viewAt(views, row);
    const length = inline.always(isValid(validity, row)) ? view.length : 0;
    let bytes = changetype<usize>(view) + 4;
    if (length > INLINE_STRING_BYTES) {
      const index = load<u32>(bytes, 4);
      const offset = load<u32>(bytes, 8);
      if (index >= bufferCount) return row;
      const buffer = changetype<TextBuffer>(buffers + index * offsetof<TextBuffer>());
      if (<u64>offset + length > buffer.length) return row;
      bytes = buffer.bytes + offset;
    }
    inline.always(makeString(view, bytes, length));
  }
  return -1;
}

/** Turns 64-bit offsets that count UTF-16 units into ones that count the UTF-8 bytes at `bytes`. */
export function recountAsUtf8(bytes: usize, offsets: usize, count: u32): void {
  let offset: u32 = 0;
  let units: u32 = 0;
  for (let row: u32 = 1; row <= count; row++) {
    for (const end = load<u32>(offsets + (row << 3)); units < end; ) {
      const lead = <u32>load<u8>(bytes + offset);
      offset += 1 + <u32>(lead >= 0xc0) + <u32>(lead >= 0xe0) + <u32>(lead >= 0xf0);
      units += 1 + <u32>(lead >= 0xf0);
    }
    store<u32>(offsets + (row << 3), offset);
  }
}

/** The first row that is neither NULL nor UTF-8, or -1. */
export function findMalformedString(views: usize, validity: usize, count: u32): i32 {
  for (let row: u32 = 0; row < count; row++) {
    const view = viewAt(views, row);
    const bytes = bytesOf(view);
    const length = view.length;
    if (!inline.always(isUtf8(bytes, length)) && isValid(validity, row)) return row;
  }
  return -1;
}
