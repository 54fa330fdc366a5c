// A top-N shares with its scan the ordinals that a row's first key must lie between. Each bound that any of its drivers
// has found holds for all of them, so the two need not change together.

import { OrdinalRangeLayout } from '../../bindings/generated.js';
import type { QueryContext } from '../../pipeline/query-context.js';
import { type OrdinalInterval, writeOrdinalRange } from '../../storage/column-facts.js';
import { ALL_ORDINALS } from '../../storage/cutoff.js';

export interface ScanCutoffSpec {
  readonly slot: number;
  /** The key's position in the rowsets. */
  readonly column: number;
  readonly nullsFirst: boolean;
  /** Whether the last morsel comes first. */
  readonly isBackward: boolean;
}

function indexesOf(query: QueryContext, slot: number): [low: number, high: number] {
  const range = query.getSlot(slot);
  return [(range + OrdinalRangeLayout.low) >>> 3, (range + OrdinalRangeLayout.high) >>> 3];
}

export function shareCutoff(query: QueryContext, slot: number): void {
  const range = query.heap.allocate(query.arena, OrdinalRangeLayout.byteLength);
  writeOrdinalRange(query.heap, range, ALL_ORDINALS);
  query.setSlot(slot, range);
}

export function tightenCutoff(query: QueryContext, slot: number, interval: OrdinalInterval): void {
  const { i64 } = query.heap;
  const [low, high] = indexesOf(query, slot);
  if (interval.low > Atomics.load(i64, low)) Atomics.store(i64, low, interval.low);
  if (interval.high < Atomics.load(i64, high)) Atomics.store(i64, high, interval.high);
}

/** Gives nothing while every row may still win. */
export function readCutoff(query: QueryContext, slot: number): OrdinalInterval | undefined {
  const [low, high] = indexesOf(query, slot).map((index) => Atomics.load(query.heap.i64, index));
  return low === ALL_ORDINALS.low && high === ALL_ORDINALS.high ? undefined : { low, high };
}
