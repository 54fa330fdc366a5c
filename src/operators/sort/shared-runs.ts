// The rowsets that the drivers of a sink leave for a later pipeline: a list that holds a list for each driver.

import type { QueryContext } from '../../pipeline/query-context.js';
import { ordinalRangeOf } from '../../storage/column-facts.js';
import type { KeyColumn } from '../../storage/key-codec.js';
import { BIGINT } from '../../types/sql-type.js';
import type { Pointer } from '../../wasm/heap.js';
import { readWordList, wordAddress, writeWordList } from '../../wasm/word-list.js';

/** Where a sort's runs are, and whether its source gives the last morsel first. */
export interface RunsSpec {
  readonly slot: number;
  readonly isBackward?: boolean;
}

export function shareRuns(query: QueryContext, slot: number, dop: number): void {
  query.setSlot(slot, writeWordList(query.heap, query.arena, new Array(dop).fill(0)));
}

/**
 * Where several drivers sort, or the morsels come backward, the runs have one more column: each row's morsel. The merge
 * breaks ties by it, and so leaves them in the source's order.
 */
export function morselColumnOf(query: QueryContext, { slot, isBackward }: RunsSpec, columnCount: number): KeyColumn[] {
  return isBackward || readWordList(query.heap, query.getSlot(slot)).length > 1
    ? [{ column: columnCount, type: BIGINT }]
    : [];
}

export function publishRuns(query: QueryContext, slot: number, driver: number, runs: readonly Pointer[]): void {
  query.heap.atomicSet(wordAddress(query.getSlot(slot), driver), writeWordList(query.heap, query.arena, runs));
}

export interface PublishedRuns {
  readonly runs: readonly Pointer[];
  /** What the merge must add to its key. */
  readonly tieBreaker: readonly KeyColumn[];
}

/** Runs whose morsels do not interleave are put in their order. Then the key can do without them, and may stay packed. */
export function publishedRuns(query: QueryContext, spec: RunsSpec, columnCount: number): PublishedRuns {
  const { heap } = query;
  const runs = readWordList(heap, query.getSlot(spec.slot)).flatMap((list) => readWordList(heap, list));
  const tieBreaker = morselColumnOf(query, spec, columnCount);
  if (tieBreaker.length === 0) return { runs, tieBreaker };
  const firstOf = (run: Pointer): bigint => ordinalRangeOf(heap, run, columnCount).low;
  const lastOf = (run: Pointer): bigint => ordinalRangeOf(heap, run, columnCount).high;
  const ordered = runs.toSorted((left, right) => Number(firstOf(left) - firstOf(right)));
  const interleave = ordered.some((run, place) => place > 0 && lastOf(ordered[place - 1]) > firstOf(run));
  return interleave ? { runs, tieBreaker } : { runs: ordered, tieBreaker: [] };
}
