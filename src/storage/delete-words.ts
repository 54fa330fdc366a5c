// A file lists deleted rows as pairs of 32-bit numbers: the number of a word of the rowset's bitmap, and that word's bits.

import { DELETE_PAGE_ROWS } from '../bindings/generated.js';
import type { Heap, Pointer } from '../wasm/heap.js';
import { bitmapBytes } from '../wasm/scratch.js';
import { deletePageCountOf, type RowsetEntry } from './rowset.js';

const PAGE_WORDS = DELETE_PAGE_ROWS / 32;
const NO_WORDS = new Uint8Array(0);

function pageOf(heap: Heap, deletes: Pointer, page: number): Pointer {
  return deletes && heap.get(deletes + page * 4);
}

/** The rows that are deleted in the entry, and not in the `earlier` pages of the same rowset. */
export function deletedWordsOf(heap: Heap, entry: RowsetEntry, earlier: Pointer): Uint8Array {
  if (entry.deletes === earlier) return NO_WORDS;
  const pairs: number[] = [];
  const wordCount = Math.ceil(entry.rowCount / 32);
  for (let page = 0; page < deletePageCountOf(entry); page++) {
    const [now, before] = [pageOf(heap, entry.deletes, page), pageOf(heap, earlier, page)];
    const first = page * PAGE_WORDS;
    const end = now === before ? 0 : Math.min(PAGE_WORDS, wordCount - first);
    for (let word = 0; word < end; word++) {
      const bits = heap.get(now + word * 4) & ~(before && heap.get(before + word * 4));
      if (bits) pairs.push(first + word, bits);
    }
  }
  return new Uint8Array(new Uint32Array(pairs).buffer);
}

/**
 * The entry, which has no deleted row yet, with the deleted rows of all the lists. Gives nothing if a list names a row
 * that the entry lacks.
 */
export function withDeletedWords(
  heap: Heap,
  owner: Pointer,
  entry: RowsetEntry,
  lists: readonly Uint8Array[],
): RowsetEntry | undefined {
  const { rowCount } = entry;
  const pageRows = Math.min(DELETE_PAGE_ROWS, rowCount);
  let deletes: Pointer = 0;
  for (const list of lists) {
    const pairs = new DataView(list.buffer, list.byteOffset, list.length);
    for (let at = 0; at < list.length; at += 8) {
      const [word, bits] = [pairs.getUint32(at, true), pairs.getUint32(at + 4, true)];
      if (bits === 0 || word * 32 + 32 - Math.clz32(bits) > rowCount) return undefined;
      deletes ||= heap.allocateZeroed(owner, deletePageCountOf(entry) * 4);
      const slot = deletes + Math.floor(word / PAGE_WORDS) * 4;
      if (!heap.get(slot)) heap.set(slot, heap.allocateZeroed(owner, bitmapBytes(pageRows)));
      const address = heap.get(slot) + (word % PAGE_WORDS) * 4;
      heap.set(address, heap.get(address) | bits);
    }
  }
  let liveRows = rowCount;
  for (let page = 0; page < deletePageCountOf(entry); page++)
    if (pageOf(heap, deletes, page)) liveRows -= heap.kernels.countBits(pageOf(heap, deletes, page), pageRows);
  return liveRows > 0 ? { ...entry, deletes, liveRows } : undefined;
}
