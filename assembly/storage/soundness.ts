// Other kernels check no bounds, so these kernels check what comes from a file before any other reads it.

import { IndexRun } from '../join/index-run';
import { isLess, keyAt } from '../key/rowkey';
import { validUtf8Length } from '../text/utf8';
import { isValid } from '../vector/bitmap';
import { bytesOf, viewAt } from '../vector/string-view';
import { maskOf, Segment } from './layout';

/** Whether none of `count` numbers of 32 bits is greater than the one after it. */
export function neverFalls(numbers: usize, count: u32): bool {
  for (let at = numbers, end = numbers + (count << 2); at < end; at += 4)
    if (load<u32>(at) > load<u32>(at, 4)) return false;
  return true;
}

/** Whether each NULL row of a coded segment has NULL's code, and each other row that of an entry. */
export function areCodesSound(segment: Segment, first: u32, count: u32): bool {
  const data = segment.data;
  const width = segment.width;
  const validity = segment.validity;
  const nullCode = segment.entryCount;
  const mask = <u32>maskOf(width);
  for (let row = first; row < first + count; row++) {
    const code = load<u32>(data + row * width) & mask;
    if (isValid(validity, row) ? code >= nullCode : code !== nullCode) return false;
  }
  return true;
}

export function areNullsEmpty(views: usize, validity: usize, count: u32): bool {
  for (let row: u32 = 0; row < count; row++) if (!isValid(validity, row) && viewAt(views, row).length) return false;
  return true;
}

export function areTextsSound(views: usize, count: u32): bool {
  for (let row: u32 = 0; row < count; row++) {
    const view = viewAt(views, row);
    if (validUtf8Length(inline.always(bytesOf(view)), view.length) < view.length) return false;
  }
  return true;
}

function keysRise<Key>(keys: usize, first: u32, count: u32): bool {
  for (let row = max<u32>(first, 1); row < first + count; row++)
    if (!inline.always(isLess<Key>(keyAt<Key>(keys, row - 1), keyAt<Key>(keys, row)))) return false;
  return true;
}

/** Whether each of these keys is greater than the one before it. */
export function areKeysRising(index: IndexRun, first: u32, count: u32): bool {
  return index.isWide ? keysRise<v128>(index.keys, first, count) : keysRise<u64>(index.keys, first, count);
}
