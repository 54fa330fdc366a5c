// Rows wait for their partition's table in pages. A page holds its rows column by column, so it can be read as vectors.

import { copyBytes } from '../memory/bytes';
import { lowBits, putBit } from '../vector/bitmap';
import { INLINE_STRING_BYTES, viewAt } from '../vector/string-view';

/** The pages of one partition. All zeros is a list without any. */
@unmanaged
export class PageList {
  lastPage: usize;
  /** How many rows the last page holds, and how many it can hold. */
  used: u32;
  capacity: u32;
  firstPage: usize;
  /** The room that is left for the bytes of long strings. */
  nextByte: usize;
  endOfBytes: usize;
  /** This is set once the partition has taken in the groups that the sink found before it began to keep rows. */
  hasMergedGroups: u32;
  unused: u32;
}

function listOf(lists: usize, partitionCount: u32, hashes: usize, row: u32): PageList {
  return changetype<PageList>(lists + (load<u32>(hashes + (row << 2)) & (partitionCount - 1)) * offsetof<PageList>());
}

/**
 * Gives each row from `first` on a position, which is two words: a page of its partition, and an index there. Returns
 * the row whose page was full, or else `count`.
 */
export function assignPositions(
  lists: usize,
  partitionCount: u32,
  hashes: usize,
  first: u32,
  count: u32,
  positions: usize,
): u32 {
  for (let row = first; row < count; row++) {
    const list = inline.always(listOf(lists, partitionCount, hashes, row));
    const used = list.used;
    if (used === list.capacity) return row;
    store<usize>(positions + (row << 3), list.lastPage);
    store<u32>(positions + (row << 3), used, 4);
    list.used = used + 1;
  }
  return count;
}

function scatterAll<T>(values: usize, count: u32, positions: usize, offset: u32): void {
  let value = values;
  for (let position = positions, end = positions + (count << 3); position < end; position += 8) {
    store<T>(load<usize>(position) + offset + load<u32>(position, 4) * sizeof<T>(), load<T>(value));
    value += sizeof<T>();
  }
}

/** Copies a vector's values to the column that starts at `offset` in each page. */
export function scatterToPages(width: u32, values: usize, count: u32, positions: usize, offset: u32): void {
  if (width === 4) scatterAll<u32>(values, count, positions, offset);
  else if (width === 8) scatterAll<u64>(values, count, positions, offset);
  else scatterAll<v128>(values, count, positions, offset);
}

/** Clears the bits of the NULL rows in the bitmap that starts at `offset` in each page. */
export function scatterNulls(validity: usize, count: u32, positions: usize, offset: u32): void {
  for (let first: u32 = 0; first < count; first += 64) {
    for (let nulls = ~load<u64>(validity + (first >> 3)) & lowBits(count - first); nulls; nulls &= nulls - 1) {
      const position = positions + ((first + <u32>ctz(nulls)) << 3);
      inline.always(putBit(load<usize>(position) + offset, load<u32>(position, 4), 0));
    }
  }
}

/**
 * Copies the bytes of the long strings from `first` on to their partitions, and points their views there. Returns the
 * row for which there was no room, or else `count`.
 */
export function moveStringsToPartitions(
  lists: usize,
  partitionCount: u32,
  hashes: usize,
  first: u32,
  count: u32,
  views: usize,
): u32 {
  for (let row = first; row < count; row++) {
    const view = viewAt(views, row);
    if (view.length <= INLINE_STRING_BYTES) continue;
    const list = listOf(lists, partitionCount, hashes, row);
    if (view.length > list.endOfBytes - list.nextByte) return row;
    copyBytes(list.nextByte, view.pointer, view.length);
    view.pointer = list.nextByte;
    list.nextByte += view.length;
  }
  return count;
}
