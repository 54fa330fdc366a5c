// Each kernel serves the `count` rows that are listed at `rows`, which share a pattern.

import { copyBytes } from '../memory/bytes';
import { characterBytes } from '../scalar/code-points';
import { BACKSLASH, byteAt, digitAt } from '../text/characters';
import { bytesOf, makeString, StringView, viewAt } from '../vector/string-view';
import { Regex } from './program';
import { search } from './search';

export function groupStart(regex: Regex, group: u32): usize {
  return load<usize>(regex.slots + (group << 3));
}

export function groupEnd(regex: Regex, group: u32): usize {
  return load<usize>(regex.slots + (group << 3), 4);
}

/** Writes a BOOLEAN for each row: whether its text matches. */
export function testMatches(regex: Regex, texts: usize, rows: usize, count: u32, out: usize): void {
  for (let index: u32 = 0; index < count; index++) {
    const row = load<u32>(rows + (index << 2));
    const text = bytesOf(viewAt(texts, row));
    store<u32>(out + (row << 2), <u32>search(regex, text, text, text + viewAt(texts, row).length));
  }
}

/**
 * Extracts a group of each text's match. If there is no match, or the pattern has no such group, the result is empty
 * or, with `keepsText`, the whole text.
 */
export function extractMatches(
  regex: Regex,
  group: u32,
  keepsText: bool,
  texts: usize,
  rows: usize,
  count: u32,
  out: usize,
): void {
  for (let index: u32 = 0; index < count; index++) {
    const row = load<u32>(rows + (index << 2));
    let start = bytesOf(viewAt(texts, row));
    let length = viewAt(texts, row).length;
    if (group << 1 < regex.slotCount && search(regex, start, start, start + length)) {
      length = groupEnd(regex, group) - groupStart(regex, group);
      if (length) start = groupStart(regex, group);
    } else if (!keepsText) {
      length = 0;
    }
    makeString(viewAt(out, row), start, length);
  }
}

/** Gives the end of the copy, or 0 if it would pass `limit` or if `target` is 0 already. */
function append(target: usize, limit: usize, start: usize, end: usize): usize {
  if (!target || end - start > limit - target) return 0;
  copyBytes(target, start, end - start);
  return target + (end - start);
}

/** The first row with a backslash that comes neither before another nor before the digit of a group, or else -1. */
export function findBadReplacement(regex: Regex, replacements: usize, rows: usize, count: u32): i32 {
  for (let index: u32 = 0; index < count; index++) {
    const row = load<u32>(rows + (index << 2));
    let at = bytesOf(viewAt(replacements, row));
    for (const end = at + viewAt(replacements, row).length; at < end; at++) {
      if (load<u8>(at) !== BACKSLASH || byteAt(++at, end) === BACKSLASH) continue;
      if (digitAt(at, end) >= regex.slotCount >> 1) return row;
    }
  }
  return -1;
}

function appendReplacement(regex: Regex, replacement: StringView, target: usize, limit: usize): usize {
  let next = target;
  let literal = bytesOf(replacement);
  const end = literal + replacement.length;
  for (let at = literal; at < end; at++) {
    if (load<u8>(at) !== BACKSLASH) continue;
    next = append(next, limit, literal, at);
    literal = ++at;
    if (load<u8>(at) === BACKSLASH) continue;
    const group = <u32>load<u8>(literal++) - 0x30;
    next = append(next, limit, groupStart(regex, group), groupEnd(regex, group));
  }
  return append(next, limit, literal, end);
}

/**
 * Writes the changed texts at `bytes`, and returns how many rows it finished before the `room` there ran out. No
 * replacement may be bad.
 */
export function replaceMatches(
  regex: Regex,
  replacements: usize,
  isGlobal: bool,
  texts: usize,
  rows: usize,
  count: u32,
  bytes: usize,
  room: u32,
  out: usize,
): u32 {
  const limit = bytes + room;
  let next = bytes;
  for (let index: u32 = 0; index < count; index++) {
    const row = load<u32>(rows + (index << 2));
    const text = bytesOf(viewAt(texts, row));
    const end = text + viewAt(texts, row).length;
    const result = next;
    let lastEnd: usize = 0;
    for (let from = text; next && search(regex, text, from, end); ) {
      // As in RE2, no empty match is taken right after another match.
      if (groupEnd(regex, 0) === lastEnd) {
        if (from === end) break;
        from += characterBytes(from);
        continue;
      }
      next = append(next, limit, lastEnd ? lastEnd : text, groupStart(regex, 0));
      next = appendReplacement(regex, viewAt(replacements, row), next, limit);
      from = lastEnd = groupEnd(regex, 0);
      if (!isGlobal) break;
    }
    if (lastEnd) next = append(next, limit, lastEnd, end);
    if (!next) return index;
    if (lastEnd) makeString(viewAt(out, row), result, next - result);
    else makeString(viewAt(out, row), text, end - text);
  }
  return count;
}
