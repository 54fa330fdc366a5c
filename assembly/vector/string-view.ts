import { copyBytes, prefetch } from '../memory/bytes';
import { CHECKED } from '../memory/checked';
import { check } from '../memory/guards';

/**
 * 16 bytes that stand for a UTF-8 string. One of up to 12 bytes follows `length` in place, padded with zeros, so equal
 * short strings have equal views. A longer one keeps its first four bytes in `prefix` and all of them at `pointer`.
 * Views in NULL rows are readable too, so loops need not skip them.
 */
@unmanaged
export class StringView {
  length: u32;
  prefix: u32;
  pointer: usize;
  unused: u32;
}

export const INLINE_STRING_BYTES: u32 = 12;

export function viewAt(views: usize, row: u32): StringView {
  return changetype<StringView>(views + (row << 4));
}

export function bytesOf(view: StringView): usize {
  if (CHECKED)
    check(view.length <= INLINE_STRING_BYTES || load<u32>(view.pointer) === view.prefix, 'a string outlived its bytes');
  return view.length <= INLINE_STRING_BYTES ? changetype<usize>(view) + 4 : view.pointer;
}

/** Brings both ends of a long string into the cache. */
export function prefetchString(view: StringView): void {
  if (view.length <= INLINE_STRING_BYTES) return;
  prefetch(view.pointer);
  prefetch(view.pointer + view.length - 1);
}

/** The view of a long string points at `bytes`, which must outlive it. */
export function makeString(view: StringView, bytes: usize, length: u32): void {
  if (length <= INLINE_STRING_BYTES) {
    const positions = i8x16(-1, -1, -1, -1, 0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11);
    const inside = i8x16.lt_s(positions, i8x16.splat(<i8>length));
    v128.store(changetype<usize>(view), v128.and(i8x16.swizzle(v128.load(bytes), positions), inside));
  } else {
    view.prefix = load<u32>(bytes);
    view.pointer = bytes;
    view.unused = 0;
  }
  view.length = length;
}

/** Negative, zero or positive, in the order of unsigned bytes. */
export function compareBytes(left: usize, leftLength: u32, right: usize, rightLength: u32): i32 {
  const length = min(leftLength, rightLength);
  for (let offset: u32 = 0; offset < length; offset += 16) {
    const differing = i8x16.bitmask(i8x16.ne(v128.load(left + offset), v128.load(right + offset)));
    if (!differing) continue;
    const first = offset + ctz(differing);
    if (first >= length) break;
    return <i32>load<u8>(left + first) - <i32>load<u8>(right + first);
  }
  return <i32>(leftLength > rightLength) - <i32>(leftLength < rightLength);
}

export function compareStrings(left: StringView, right: StringView): i32 {
  return compareBytes(bytesOf(left), left.length, bytesOf(right), right.length);
}

export function stringsEqual(left: StringView, right: StringView): bool {
  const leftAddress = changetype<usize>(left);
  const rightAddress = changetype<usize>(right);
  if (load<u64>(leftAddress) !== load<u64>(rightAddress)) return false;
  if (load<u64>(leftAddress, 8) === load<u64>(rightAddress, 8)) return true;
  return left.length > INLINE_STRING_BYTES && compareBytes(left.pointer, left.length, right.pointer, left.length) === 0;
}

/** The room that `moveStrings` needs. */
export function outOfLineBytes(views: usize, count: u32): f64 {
  let total: u64 = 0;
  for (let row: u32 = 0; row < count; row++) {
    const length = viewAt(views, row).length;
    if (length > INLINE_STRING_BYTES) total += length;
  }
  return <f64>total;
}

/** Copies the bytes of the long strings to `target`, and points their views there. */
export function moveStrings(views: usize, count: u32, target: usize): void {
  let next = target;
  for (let row: u32 = 0; row < count; row++) {
    const view = viewAt(views, row);
    if (view.length <= INLINE_STRING_BYTES) continue;
    copyBytes(next, view.pointer, view.length);
    view.pointer = next;
    next += view.length;
  }
}
