// A rowset's deleted rows are a bitmap in pages, reached through an array of their addresses. A commit copies the array
// and the pages that it changes. A page at address 0 has no deleted row, and neither has an array at address 0.

import { getBit, putBit } from '../vector/bitmap';
import { refAt, rowRef } from './layout';

/** A page of the delete bitmap covers a whole number of blocks. */
export const DELETE_PAGE_ROWS: u32 = 32768;

export function deletePageOf(deletes: usize, row: u32): usize {
  return deletes ? load<usize>(deletes + ((row / DELETE_PAGE_ROWS) << 2)) : 0;
}

export function isDeleted(deletes: usize, row: u32): bool {
  const page = deletePageOf(deletes, row);
  return page !== 0 && getBit(page, row % DELETE_PAGE_ROWS) !== 0;
}

/** Counts how many of the sorted refs, from the first on, lie in the same page of the same rowset. */
export function refsInPage(refs: usize, count: u32): u32 {
  const page = load<u64>(refs) / DELETE_PAGE_ROWS;
  let length: u32 = 1;
  while (length < count && load<u64>(refs + (length << 3)) / DELETE_PAGE_ROWS === page) length++;
  return length;
}

/** Returns how many of the rows were not marked before. */
export function markDeleted(page: usize, refs: usize, count: u32): u32 {
  let marked: u32 = 0;
  for (let index: u32 = 0; index < count; index++) {
    const row = load<u32>(refs + (index << 3)) % DELETE_PAGE_ROWS;
    marked += getBit(page, row) ^ 1;
    putBit(page, row, 1);
  }
  return marked;
}

/**
 * Row `first + i` of `merged` came from `origins[i]`. Lists the refs of those that came from `source`, and that have
 * been deleted there since. Returns how many.
 */
export function findDeletedOrigins(
  origins: usize,
  count: u32,
  source: usize,
  deletes: usize,
  merged: usize,
  first: u32,
  refs: usize,
): u32 {
  let found: u32 = 0;
  for (let index: u32 = 0; index < count; index++) {
    const origin = refAt(origins, index);
    if (origin.rowset !== source || !isDeleted(deletes, origin.row)) continue;
    store<u64>(refs + (found++ << 3), rowRef(merged, first + index));
  }
  return found;
}
