import { isValid } from '../vector/bitmap';
import { bytesOf, makeString, viewAt } from '../vector/string-view';
import { magnitudeOf } from './exact-format';

/** Whether a byte of UTF-8 is other than the first of its character. */
export function isContinuation(byte: u8): bool {
  return (byte & 0xc0) === 0x80;
}

export function totalStringBytes(views: usize, count: u32): f64 {
  let total: u64 = 0;
  for (let row: u32 = 0; row < count; row++) total += viewAt(views, row).length;
  return <f64>total;
}

/** One of the vectors whose strings are joined. */
@unmanaged
export class JoinedPart {
  views: usize;
  validity: usize;
}

/** Leaves out the NULLs. `bytes` has room for all the bytes of all the parts, and 16 more. */
export function concatenateStrings(parts: usize, partCount: u32, count: u32, bytes: usize, out: usize): void {
  let next = bytes;
  for (let row: u32 = 0; row < count; row++) {
    const start = next;
    for (let index: u32 = 0; index < partCount; index++) {
      const part = changetype<JoinedPart>(parts + index * offsetof<JoinedPart>());
      if (!isValid(part.validity, row)) continue;
      const view = viewAt(part.views, row);
      const source = bytesOf(view);
      for (let offset: u32 = 0; offset < view.length; offset += 16)
        v128.store(next + offset, v128.load(source + offset));
      next += view.length;
    }
    viewAt(out, row).length = next - start;
  }
  // A load of bytes that several stores have just written would wait for them all, so the views are made afterwards.
  for (let row: u32 = 0, start = bytes; row < count; row++) {
    const length = viewAt(out, row).length;
    inline.always(makeString(viewAt(out, row), start, length));
    start += length;
  }
}

/** A mask of the bytes, among the next 16, that are still inside a string with `remaining` bytes to go. */
export function insideMask(remaining: u32): u32 {
  return (1 << min(remaining, 16)) - 1;
}

export function charactersIn(bytes: usize, length: u32): u32 {
  let characters: u32 = 0;
  for (let offset: u32 = 0; offset < length; offset += 16) {
    const starts = i8x16.ge_s(v128.load(bytes + offset), i8x16.splat(<i8>0xc0));
    characters += popcnt(i8x16.bitmask(starts) & insideMask(length - offset));
  }
  return characters;
}

/** Writes BIGINTs: of characters, or else of bytes. */
export function measureStrings(inCharacters: bool, views: usize, count: u32, out: usize): void {
  for (let row: u32 = 0; row < count; row++) {
    const bytes = bytesOf(viewAt(views, row));
    const length = viewAt(views, row).length;
    store<i64>(out + (row << 3), inCharacters ? inline.always(charactersIn(bytes, length)) : length);
  }
}

/** Stops at `end`. */
export function skipCharacters(start: usize, end: usize, characters: i64): usize {
  if (characters <= 0) return start;
  const isAscii = characters <= 16 && (i8x16.bitmask(v128.load(start)) & insideMask(<u32>characters)) === 0;
  if (isAscii) return min(start + <usize>characters, end);
  let left = characters;
  for (let at = start; at < end; at += 16) {
    let starts = <u32>i8x16.bitmask(i8x16.ge_s(v128.load(at), i8x16.splat(<i8>0xc0)));
    if (left < <i64>popcnt(starts)) {
      for (; left; left--) starts &= starts - 1;
      return min(at + ctz(starts), end);
    }
    left -= popcnt(starts);
  }
  return end;
}

/** DuckDB refuses positions and lengths beyond this. */
const MAX_SLICE: i64 = u32.MAX_VALUE;

/**
 * Takes `lengths[i]` characters from `positions[i]` on, or before it when the length is negative. Both are BIGINTs.
 * Positions count from 1, or from -1 at the end. The address 0 for `lengths` takes all the rest.
 */
export function sliceStrings(
  views: usize,
  positions: usize,
  lengths: usize,
  validity: usize,
  count: u32,
  out: usize,
): i32 {
  // Rows that walk along one text each go on from where the last began.
  let lastEnd: usize = 0;
  let lastLength: u32 = 0;
  let lastFirst: i64 = 0;
  let from: usize = 0;
  for (let row: u32 = 0; row < count; row++) {
    const view = viewAt(views, row);
    const position = load<i64>(positions + (row << 3));
    const length = lengths ? load<i64>(lengths + (row << 3)) : MAX_SLICE;
    if ((magnitudeOf(position) | magnitudeOf(length)) > MAX_SLICE && isValid(validity, row)) return row;
    const anchor = position < 0 ? position + charactersIn(bytesOf(view), view.length) : position - 1;
    const first = max(anchor + min(length, 0), 0);
    const end = bytesOf(view) + view.length;
    const goesOn = end === lastEnd && view.length === lastLength && first >= lastFirst;
    from = inline.always(skipCharacters(goesOn ? from : bytesOf(view), end, goesOn ? first - lastFirst : first));
    lastEnd = end;
    lastLength = view.length;
    lastFirst = first;
    const to = lengths ? inline.always(skipCharacters(from, end, anchor + max(length, 0) - first)) : end;
    makeString(viewAt(out, row), from, <u32>(to - from));
  }
  return -1;
}
