import { DELETE_PAGE_ROWS, deletePageOf } from '../storage/deletes';
import { rowRef } from '../storage/layout';
import { lowBits } from '../vector/bitmap';

/**
 * Lists the refs of the rows that are live under the deletes `before`, and not under `after`. With `areAllLost` that is
 * all the live ones. Versions share the pages that they agree on, so only the others are read.
 */
export function listLostRows(
  rowset: usize,
  rowCount: u32,
  before: usize,
  after: usize,
  areAllLost: bool,
  refs: usize,
): void {
  let next = refs;
  for (let start: u32 = 0; start < rowCount; start += DELETE_PAGE_ROWS) {
    const oldPage = deletePageOf(before, start);
    const newPage = deletePageOf(after, start);
    if (!areAllLost && newPage === oldPage) continue;
    for (let first: u32 = 0, count = min(DELETE_PAGE_ROWS, rowCount - start); first < count; first += 64) {
      let lost = areAllLost ? lowBits(count - first) : load<u64>(newPage + (first >> 3));
      if (oldPage) lost &= ~load<u64>(oldPage + (first >> 3));
      for (; lost; lost &= lost - 1, next += 8) store<u64>(next, rowRef(rowset, start + first + <u32>ctz(lost)));
    }
  }
}
