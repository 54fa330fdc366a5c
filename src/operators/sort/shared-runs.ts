// The rowsets that the drivers of a sink leave for a later pipeline: a count of drivers and then, for each, the address
// of a count and that many rowsets.

import type { QueryContext } from '../../pipeline/query-context.js';
import type { Heap, Pointer } from '../../wasm/heap.js';

function writeList({ heap, arena }: QueryContext, words: readonly number[]): Pointer {
  const list = heap.allocate(arena, 4 + words.length * 4);
  heap.set(list, words.length);
  heap.u32.set(words, (list >>> 2) + 1);
  return list;
}

function readList(heap: Heap, list: Pointer): number[] {
  const first = (list >>> 2) + 1;
  return list ? Array.from(heap.u32.subarray(first, first + heap.get(list))) : [];
}

export function shareRuns(query: QueryContext, slot: number, dop: number): void {
  query.setSlot(slot, writeList(query, new Array(dop).fill(0)));
}

export function publishRuns(query: QueryContext, slot: number, driver: number, runs: readonly Pointer[]): void {
  query.heap.atomicSet(query.getSlot(slot) + 4 + driver * 4, writeList(query, runs));
}

export function publishedRuns(query: QueryContext, slot: number): Pointer[] {
  return readList(query.heap, query.getSlot(slot)).flatMap((list) => readList(query.heap, list));
}
