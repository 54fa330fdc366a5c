import { bytesOf, makeString, viewAt } from '../vector/string-view';
import { characterBytes } from './code-points';
import { findPiece } from './like-pieces';
import { charactersIn, skipCharacters } from './strings';

/** `bytes` has room for all the strings. Lists in `otherRows` those that are not all ASCII, and returns their number. */
export function reverseAscii(views: usize, count: u32, bytes: usize, out: usize, otherRows: usize): u32 {
  let next = bytes;
  let others: u32 = 0;
  for (let row: u32 = 0; row < count; row++) {
    const text = bytesOf(viewAt(views, row));
    const length = viewAt(views, row).length;
    let allBits: u32 = 0;
    for (let offset: u32 = 0; offset < length; offset++) {
      const byte = load<u8>(text + offset);
      store<u8>(next + length - 1 - offset, byte);
      allBits |= byte;
    }
    makeString(viewAt(out, row), next, length);
    next += length;
    if (allBits >= 0x80) store<u32>(otherRows + (others++ << 2), row);
  }
  return others;
}

/**
 * Replaces each character that is in `unwanted[i]` by the one at the same place in `wanted[i]`, or drops it. `bytes` has
 * room for four times the strings.
 */
export function translateStrings(
  views: usize,
  unwanted: usize,
  wanted: usize,
  count: u32,
  bytes: usize,
  out: usize,
): void {
  let next = bytes;
  for (let row: u32 = 0; row < count; row++) {
    const start = next;
    const from = bytesOf(viewAt(unwanted, row));
    const fromEnd = from + viewAt(unwanted, row).length;
    const to = bytesOf(viewAt(wanted, row));
    const toEnd = to + viewAt(wanted, row).length;
    let at = bytesOf(viewAt(views, row));
    for (const end = at + viewAt(views, row).length; at < end; ) {
      let source = at;
      let length = characterBytes(at);
      const isAbsent = fromEnd - from <= 16 && !v128.any_true(i8x16.eq(v128.load(from), v128.load8_splat(at)));
      const found = isAbsent ? 0 : findPiece(from, fromEnd, at, length);
      at += length;
      if (found) {
        source = skipCharacters(to, toEnd, charactersIn(from, found - from) - 1);
        length = source < toEnd ? characterBytes(source) : 0;
      }
      store<u32>(next, load<u32>(source));
      next += length;
    }
    makeString(viewAt(out, row), start, next - start);
  }
}
