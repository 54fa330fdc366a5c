// Each result is a part of its argument, so no bytes are copied.

import { bytesOf, makeString, viewAt } from '../vector/string-view';
import { characterBytes, codePointAt } from './code-points';
import { findPiece } from './like-pieces';
import { charactersIn, isContinuation, skipCharacters } from './strings';

export enum Side {
  Left,
  Right,
  Both,
}

/** Unicode's category Zs, which has neither tabs nor line breaks. */
function isSpace(code: i32): bool {
  if (code < 0x1680) return code === 0x20 || code === 0xa0;
  return code === 0x1680 || (code >= 0x2000 && code <= 0x200a) || code === 0x202f || code === 0x205f || code === 0x3000;
}

function isTrimmed(at: usize, sets: usize, row: u32): bool {
  if (!sets) return isSpace(codePointAt(at));
  const set = bytesOf(viewAt(sets, row));
  return findPiece(set, set + viewAt(sets, row).length, at, characterBytes(at)) !== 0;
}

/** Takes off the characters that are in `sets[i]`, or spaces where `sets` is 0. */
export function trimStrings(side: Side, views: usize, sets: usize, count: u32, out: usize): void {
  for (let row: u32 = 0; row < count; row++) {
    let start = bytesOf(viewAt(views, row));
    let end = start + viewAt(views, row).length;
    while (side !== Side.Right && start < end && isTrimmed(start, sets, row)) start += characterBytes(start);
    while (side !== Side.Left && start < end) {
      let last = end - 1;
      while (last > start && isContinuation(load<u8>(last))) last--;
      if (!isTrimmed(last, sets, row)) break;
      end = last;
    }
    makeString(viewAt(out, row), start, start < end ? <u32>(end - start) : 0);
  }
}

/** Takes `lengths[i]` characters from one end or, when that BIGINT is negative, all but that many from the other. */
export function takeEnds(side: Side, views: usize, lengths: usize, count: u32, out: usize): void {
  for (let row: u32 = 0; row < count; row++) {
    const start = bytesOf(viewAt(views, row));
    const size = viewAt(views, row).length;
    const length = max(load<i64>(lengths + (row << 3)), -i64.MAX_VALUE);
    const countsFromEnd = length < 0 === (side === Side.Left);
    const cut = skipCharacters(
      start,
      start + size,
      countsFromEnd ? charactersIn(start, size) - abs(length) : abs(length),
    );
    if (side === Side.Left) makeString(viewAt(out, row), start, <u32>(cut - start));
    else makeString(viewAt(out, row), cut, <u32>(start + size - cut));
  }
}

/** Takes the characters from one BIGINT position through another. They count from 1, or from -1 at the end. */
export function takeBetween(views: usize, firsts: usize, lasts: usize, count: u32, out: usize): void {
  for (let row: u32 = 0; row < count; row++) {
    const text = bytesOf(viewAt(views, row));
    const end = text + viewAt(views, row).length;
    const first = load<i64>(firsts + (row << 3));
    const last = load<i64>(lasts + (row << 3));
    const length: i64 = min(first, last) < 0 ? charactersIn(text, end - text) : 0;
    const from = skipCharacters(text, end, first < 0 ? first + length : first - 1);
    const to = skipCharacters(text, end, last < 0 ? last + length + 1 : last);
    makeString(viewAt(out, row), from, max(from, to) - from);
  }
}

/** Where the part after the one at `start` begins, or 0. An empty separator lies between all characters. */
export function nextPart(start: usize, end: usize, separator: usize, length: u32): usize {
  if (length) return findPiece(start, end, separator, length);
  return start < end && start + characterBytes(start) < end ? start + characterBytes(start) : 0;
}

/**
 * Takes the part with a BIGINT number, from 1 or from -1 at the end. One that does not exist is empty.
 */
export function takeParts(views: usize, separators: usize, numbers: usize, count: u32, out: usize): void {
  for (let row: u32 = 0; row < count; row++) {
    let start = bytesOf(viewAt(views, row));
    const end = start + viewAt(views, row).length;
    const separator = bytesOf(viewAt(separators, row));
    const length = viewAt(separators, row).length;
    let number = load<i64>(numbers + (row << 3));
    if (number < 0) {
      number++;
      for (let at = start; at; at = nextPart(at, end, separator, length)) number++;
    }
    for (; number > 1 && start; number--) start = nextPart(start, end, separator, length);
    if (number === 1 && start) {
      const next = nextPart(start, end, separator, length);
      makeString(viewAt(out, row), start, <u32>((next ? next - length : end) - start));
    } else {
      makeString(viewAt(out, row), end, 0);
    }
  }
}
