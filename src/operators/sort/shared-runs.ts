// The rowsets that the drivers of a sink leave for a later pipeline: a list that holds a list for each driver.

import type { QueryContext } from '../../pipeline/query-context.js';
import type { Pointer } from '../../wasm/heap.js';
import { readWordList, wordAddress, writeWordList } from '../../wasm/word-list.js';

export function shareRuns(query: QueryContext, slot: number, dop: number): void {
  query.setSlot(slot, writeWordList(query.heap, query.arena, new Array(dop).fill(0)));
}

export function publishRuns(query: QueryContext, slot: number, driver: number, runs: readonly Pointer[]): void {
  query.heap.atomicSet(wordAddress(query.getSlot(slot), driver), writeWordList(query.heap, query.arena, runs));
}

export function publishedRuns(query: QueryContext, slot: number): Pointer[] {
  return readWordList(query.heap, query.getSlot(slot)).flatMap((list) => readWordList(query.heap, list));
}
