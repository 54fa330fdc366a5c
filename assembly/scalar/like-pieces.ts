// A LIKE pattern without `_` is a list of literal pieces with `%` between them. The first piece must begin the text and
// the last must end it, and either may be empty.

import { PERCENT, UNDERSCORE } from '../text/characters';
import { bytesOf, makeString, StringView, viewAt } from '../vector/string-view';
import { insideMask } from './strings';

/** Writes a view of each piece and returns their number, or 0 if there is a `_`. */
export function splitPattern(pattern: StringView, pieces: usize): u32 {
  const end = bytesOf(pattern) + pattern.length;
  let count: u32 = 0;
  let start = bytesOf(pattern);
  for (let at = start; at <= end; at++) {
    if (at < end && load<u8>(at) === UNDERSCORE) return 0;
    if (at < end && load<u8>(at) !== PERCENT) continue;
    if (at > start || count === 0 || at === end) makeString(viewAt(pieces, count++), start, <u32>(at - start));
    start = at + 1;
  }
  return count;
}

/** No branch depends on the text, so none is mispredicted. */
export function holdsAt(text: usize, piece: usize, length: u32): u32 {
  let differing: u32 = 0;
  for (let offset: u32 = 0; offset < length; offset += 16) {
    differing |=
      i8x16.bitmask(i8x16.ne(v128.load(text + offset), v128.load(piece + offset))) & insideMask(length - offset);
  }
  return <u32>(differing === 0);
}

/** A bit for each of 16 places where a piece's first and last byte are both right. */
function candidatesAt(text: usize, lastOffset: u32, first: v128, last: v128): u64 {
  return <u32>i8x16.bitmask(v128.and(i8x16.eq(v128.load(text), first), i8x16.eq(v128.load(text + lastOffset), last)));
}

/** Where the piece first ends in the text, or 0. It looks at 64 places in a step, which is all that most texts have. */
export function findPiece(text: usize, end: usize, piece: usize, length: u32): usize {
  const lastOffset = length - 1;
  const first = v128.load8_splat(piece);
  const last = v128.load8_splat(piece + lastOffset);
  // Loads stop at the last place, since what lies beyond the text may not be in the cache.
  const lastPlace = end - length;
  for (let at = text; at + lastOffset < end; at += 64) {
    let candidates =
      inline.always(candidatesAt(at, lastOffset, first, last)) |
      (inline.always(candidatesAt(min(at + 16, lastPlace), lastOffset, first, last)) << 16) |
      (inline.always(candidatesAt(min(at + 32, lastPlace), lastOffset, first, last)) << 32) |
      (inline.always(candidatesAt(min(at + 48, lastPlace), lastOffset, first, last)) << 48);
    candidates &= u64.MAX_VALUE >> (64 - min<u32>(<u32>(end - at) - lastOffset, 64));
    for (; candidates; candidates &= candidates - 1) {
      const start = at + <usize>ctz(candidates);
      if (inline.always(holdsAt(start, piece, length))) return start + length;
    }
  }
  return 0;
}

/** Writes BOOLEANs. There are at least two pieces. */
export function matchPieces(texts: usize, pieces: usize, pieceCount: u32, count: u32, out: usize): void {
  const prefix = bytesOf(viewAt(pieces, 0));
  const prefixLength = viewAt(pieces, 0).length;
  const suffix = bytesOf(viewAt(pieces, pieceCount - 1));
  const suffixLength = viewAt(pieces, pieceCount - 1).length;
  for (let row: u32 = 0; row < count; row++) {
    const text = bytesOf(viewAt(texts, row));
    const length = viewAt(texts, row).length;
    const end = text + length - suffixLength;
    let matches: u32 = 0;
    if (prefixLength + suffixLength <= length) {
      matches = inline.always(holdsAt(text, prefix, prefixLength)) & inline.always(holdsAt(end, suffix, suffixLength));
    }
    let at = text + prefixLength;
    for (let index: u32 = 1; index < pieceCount - 1 && matches; index++) {
      const piece = bytesOf(viewAt(pieces, index));
      const pieceLength = viewAt(pieces, index).length;
      at = inline.always(findPiece(at, end, piece, pieceLength));
      matches = <u32>(at !== 0);
    }
    store<u32>(out + (row << 2), matches);
  }
}
