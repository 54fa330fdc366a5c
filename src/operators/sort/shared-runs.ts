// The rowsets that the drivers of a sink leave for a later pipeline: a list that holds a list for each driver.

import type { QueryContext } from '../../pipeline/query-context.js';
import type { KeyColumn } from '../../storage/key-codec.js';
import { BIGINT } from '../../types/sql-type.js';
import type { Pointer } from '../../wasm/heap.js';
import { readWordList, wordAddress, writeWordList } from '../../wasm/word-list.js';

export function shareRuns(query: QueryContext, slot: number, dop: number): void {
  query.setSlot(slot, writeWordList(query.heap, query.arena, new Array(dop).fill(0)));
}

/**
 * Where several drivers sort, their runs have one more column: each row's morsel. The merge breaks ties by it, and so
 * leaves them in the source's order, as one driver would.
 */
export function morselColumnOf(query: QueryContext, slot: number, columnCount: number): KeyColumn[] {
  return readWordList(query.heap, query.getSlot(slot)).length > 1 ? [{ column: columnCount, type: BIGINT }] : [];
}

export function publishRuns(query: QueryContext, slot: number, driver: number, runs: readonly Pointer[]): void {
  query.heap.atomicSet(wordAddress(query.getSlot(slot), driver), writeWordList(query.heap, query.arena, runs));
}

export function publishedRuns(query: QueryContext, slot: number): Pointer[] {
  return readWordList(query.heap, query.getSlot(slot)).flatMap((list) => readWordList(query.heap, list));
}
