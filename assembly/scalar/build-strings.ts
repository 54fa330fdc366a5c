// Each function writes one result at `target`, and returns its length in bytes. With a target of 0 it only measures.

import { copyBytes } from '../memory/bytes';
import { isValid } from '../vector/bitmap';
import { bytesOf, makeString, StringView, viewAt } from '../vector/string-view';
import { findPiece } from './like-pieces';
import { charactersIn, skipCharacters } from './strings';

export enum Building {
  /** The arguments are a text and a BIGINT. */
  Repeat,
  /** The arguments of both paddings are a text, an INTEGER and a text. */
  PadLeft,
  PadRight,
  /** The arguments are three texts. */
  Replace,
}

/** 64 MiB. Writing more would hold up the thread, and is likelier a slip than a wish. */
export const MAX_BUILT_BYTES: u32 = 1 << 26;

const NO_PADDING: i64 = -1;

function put(target: usize, offset: i64, source: usize, length: u32): i64 {
  if (target) copyBytes(target + <usize>offset, source, length);
  return offset + length;
}

function putCopies(target: usize, offset: i64, piece: StringView, times: i64): i64 {
  const size = min(max(times, 0), <i64>u32.MAX_VALUE >> 1) * piece.length;
  if (!target || !size) return offset + size;
  const first = target + <usize>offset;
  copyBytes(first, bytesOf(piece), piece.length);
  for (let done = piece.length; done < <u32>size; done <<= 1)
    copyBytes(first + done, first, min(done, <u32>size - done));
  return offset + size;
}

function putCharacters(target: usize, offset: i64, text: StringView, characters: i64): i64 {
  const start = bytesOf(text);
  return put(target, offset, start, <u32>(skipCharacters(start, start + text.length, characters) - start));
}

function pad(target: usize, text: StringView, characters: i64, padding: StringView, isLeft: bool): i64 {
  const missing = characters - charactersIn(bytesOf(text), text.length);
  if (missing <= 0) return putCharacters(target, 0, text, characters);
  const period = <i64>charactersIn(bytesOf(padding), padding.length);
  if (!period) return NO_PADDING;
  let offset = putCopies(target, isLeft ? 0 : text.length, padding, missing / period);
  offset = putCharacters(target, offset, padding, missing % period);
  return max(offset, put(target, isLeft ? offset : 0, bytesOf(text), text.length));
}

function replace(target: usize, text: StringView, unwanted: StringView, wanted: StringView): i64 {
  let at = bytesOf(text);
  const end = at + text.length;
  let offset: i64 = 0;
  while (unwanted.length) {
    const next = findPiece(at, end, bytesOf(unwanted), unwanted.length);
    if (!next) break;
    offset = put(target, offset, at, <u32>(next - at) - unwanted.length);
    offset = put(target, offset, bytesOf(wanted), wanted.length);
    at = next;
  }
  return put(target, offset, at, <u32>(end - at));
}

/**
 * Runs twice. With `bytes` 0 it returns the room that it needs, or else `-1 - row` for a row whose padding is empty or
 * whose result would pass `MAX_BUILT_BYTES`.
 */
export function buildStrings(
  building: Building,
  texts: usize,
  seconds: usize,
  thirds: usize,
  validity: usize,
  count: u32,
  bytes: usize,
  out: usize,
): f64 {
  let total: i64 = 0;
  for (let row: u32 = 0; row < count; row++) {
    const target = bytes ? bytes + <usize>total : 0;
    const text = viewAt(texts, row);
    const third = viewAt(thirds, row);
    let length: i64;
    if (!isValid(validity, row)) length = 0;
    else if (building === Building.Repeat) length = putCopies(target, 0, text, load<i64>(seconds + (row << 3)));
    else if (building === Building.Replace) length = replace(target, text, viewAt(seconds, row), third);
    else length = pad(target, text, load<i32>(seconds + (row << 2)), third, building === Building.PadLeft);
    if (length === NO_PADDING || length > <i64>max(MAX_BUILT_BYTES, text.length)) return -1 - <f64>row;
    if (bytes) makeString(viewAt(out, row), target, <u32>length);
    total += length;
  }
  return <f64>total;
}
