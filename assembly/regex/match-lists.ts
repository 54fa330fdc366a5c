// These kernels make an unpacked list of texts for each of the `count` rows that are listed at `rows`. They return how
// many texts there are, and write only as many as `capacity` allows.

import { characterBytes } from '../scalar/code-points';
import { putBit } from '../vector/bitmap';
import { bytesOf, makeString, viewAt } from '../vector/string-view';
import { groupEnd, groupStart } from './matches';
import { Regex } from './program';
import { search } from './search';

/**
 * Lists some groups of every match or, without `isGlobal`, of the first. Where a group took no part in a match, its bit
 * in `validity` is cleared.
 */
export function listPatternMatches(
  regex: Regex,
  firstGroup: u32,
  lastGroup: u32,
  isGlobal: bool,
  texts: usize,
  rows: usize,
  count: u32,
  offsets: usize,
  capacity: u32,
  out: usize,
  validity: usize,
): f64 {
  let total: u64 = 0;
  for (let index: u32 = 0; index < count; index++) {
    const view = viewAt(texts, load<u32>(rows + (index << 2)));
    const text = bytesOf(view);
    const end = text + view.length;
    for (let from = text; from <= end && search(regex, text, from, end); ) {
      for (let group = firstGroup; group <= lastGroup; group++, total++) {
        if (total >= capacity) continue;
        const start = groupStart(regex, group);
        makeString(viewAt(out, <u32>total), start ? start : text, groupEnd(regex, group) - start);
        if (!start) putBit(validity, <u32>total, 0);
      }
      if (!isGlobal) break;
      from = groupEnd(regex, 0);
      if (from === groupStart(regex, 0)) from += from < end ? characterBytes(from) : 1;
    }
    store<u32>(offsets + (index << 2), <u32>total, 4);
  }
  return <f64>total;
}

/** Lists the parts between matches. An empty match at the start of a part ends it after one character. */
export function splitAtMatches(
  regex: Regex,
  texts: usize,
  rows: usize,
  count: u32,
  offsets: usize,
  capacity: u32,
  out: usize,
): f64 {
  let total: u64 = 0;
  for (let index: u32 = 0; index < count; index++) {
    const view = viewAt(texts, load<u32>(rows + (index << 2)));
    const text = bytesOf(view);
    const end = text + view.length;
    for (let from = text; from; total++) {
      let partEnd = end;
      let next: usize = 0;
      if (from < end && search(regex, text, from, end)) {
        const isEmpty = groupEnd(regex, 0) === from;
        partEnd = isEmpty ? from + characterBytes(from) : groupStart(regex, 0);
        next = isEmpty ? (partEnd < end ? partEnd : 0) : groupEnd(regex, 0);
      }
      if (total < capacity) makeString(viewAt(out, <u32>total), from, partEnd - from);
      from = next;
    }
    store<u32>(offsets + (index << 2), <u32>total, 4);
  }
  return <f64>total;
}
