// The batch probe: finds, for each of many intervals [low, high) of keys, its positions [start, end) in a sorted run.

import { gallop, isLess, keyAt } from '../key/rowkey';
import { getBit } from '../vector/bitmap';
import { bloomMayHold } from './bloom';

/** One index of one rowset. */
@unmanaged
export class IndexRun {
  count: u32;
  isWide: u32;
  keys: usize;
  /** The row number of each key, or 0 in a primary index, where the rows are in key order themselves. */
  rows: usize;
  /** A `KeyField` for each column. */
  fields: usize;
  /** Of the packed keys, or 0. */
  bloom: usize;
  bloomWords: u32;
}

/** Bytes of working room for each probe. */
export const PROBE_WORK_BYTES: u32 = 24;

// Sorted probes this close together find each other's cache lines, so galloping beats a search from the top.
const MAX_GALLOP_GAP: u32 = 32;

/**
 * Takes one step of every binary search before the next step of any. The loads of one round do not depend on each
 * other and nothing branches on them, so their cache misses overlap.
 */
function searchTogether<Key>(keys: usize, from: u32, end: u32, targets: usize, count: u32, positions: usize): void {
  for (let probe: u32 = 0; probe < count; probe++) store<u32>(positions + (probe << 2), from);
  for (let outcomes = end - from + 1; outcomes > 1; outcomes -= outcomes >> 1) {
    const half = outcomes >> 1;
    const pivots = keyAt<Key>(keys, half - 1);
    let target = targets;
    for (let slot = positions; slot < positions + (count << 2); slot += 4) {
      const position = load<u32>(slot);
      store<u32>(slot, position + (half & -(<i32>inline.always(isLess<Key>(keyAt<Key>(pivots, position), target)))));
      target += sizeof<Key>();
    }
  }
}

function searchSorted<Key>(keys: usize, keyCount: u32, targets: usize, count: u32, positions: usize): void {
  let position = gallop<Key>(keys, 0, keyCount, targets, false);
  const last = gallop<Key>(keys, position, keyCount, keyAt<Key>(targets, count - 1), false);
  if ((last - position) / count > MAX_GALLOP_GAP) {
    searchTogether<Key>(keys, position, last, targets, count, positions);
    return;
  }
  for (let probe: u32 = 0; probe < count; probe++) {
    position = inline.always(gallop<Key>(keys, position, last, keyAt<Key>(targets, probe), false));
    store<u32>(positions + (probe << 2), position);
  }
}

/** The merge join: goes on from where the last batch ended, and starts over only where the probes go back. */
function searchOnward<Key>(
  keys: usize,
  keyCount: u32,
  targets: usize,
  count: u32,
  positions: usize,
  cursor: usize,
): void {
  let position = load<u32>(cursor);
  for (let probe: u32 = 0; probe < count; probe++) {
    const target = keyAt<Key>(targets, probe);
    if (position > 0 && !isLess<Key>(keyAt<Key>(keys, position - 1), target)) position = 0;
    position = inline.always(gallop<Key>(keys, position, keyCount, target, false));
    store<u32>(positions + (probe << 2), position);
  }
  store<u32>(cursor, position);
}

function probeRun<Key>(
  index: IndexRun,
  lows: usize,
  highs: usize,
  candidates: usize,
  count: u32,
  ranges: usize,
  work: usize,
  cursor: usize,
): i32 {
  const keys = index.keys;
  const keyCount = index.count;
  const bloom = index.bloom;
  const lastKey = keyAt<Key>(keys, keyCount - 1);
  const targets = work;
  const probes = keyAt<Key>(targets, count);
  const positions = probes + (count << 2);

  let searchCount: u32 = 0;
  let isSorted = true;
  for (let probe: u32 = 0; probe < count; probe++) {
    store<u64>(ranges + (probe << 3), 0);
    const low = keyAt<Key>(lows, probe);
    const high = keyAt<Key>(highs, probe);
    if (!getBit(candidates, probe) || !isLess<Key>(low, high) || isLess<Key>(lastKey, low) || !isLess<Key>(keys, high))
      continue;
    if (bloom && load<u64>(high) - load<u64>(low) === 1 && !bloomMayHold(bloom, index.bloomWords, load<u64>(low)))
      continue;
    if (isSorted && searchCount > 0) isSorted = !isLess<Key>(low, keyAt<Key>(targets, searchCount - 1));
    store<Key>(keyAt<Key>(targets, searchCount), load<Key>(low));
    store<u32>(probes + (searchCount++ << 2), probe);
  }
  if (searchCount === 0) return -1;

  if (cursor) searchOnward<Key>(keys, keyCount, targets, searchCount, positions, cursor);
  else if (isSorted && searchCount > 2) searchSorted<Key>(keys, keyCount, targets, searchCount, positions);
  else searchTogether<Key>(keys, 0, keyCount, targets, searchCount, positions);

  let hitCount = 0;
  for (let search: u32 = 0; search < searchCount; search++) {
    const probe = load<u32>(probes + (search << 2));
    const start = load<u32>(positions + (search << 2));
    const end = inline.always(gallop<Key>(keys, start, keyCount, keyAt<Key>(highs, probe), false));
    store<u32>(ranges + (probe << 3), start);
    store<u32>(ranges + (probe << 3), end, 4);
    hitCount += <i32>(end > start);
  }
  return hitCount;
}

/**
 * Writes a start and an end to `ranges` for each probe. One whose bit in `candidates` is clear finds nothing.
 * Returns how many found something, or -1 when the run cannot hold any of them and was not searched.
 * `cursor` is 0, or the address of a position that a merge join keeps from one batch to the next.
 */
export function probeIndex(
  index: IndexRun,
  lows: usize,
  highs: usize,
  candidates: usize,
  count: u32,
  ranges: usize,
  work: usize,
  cursor: usize,
): i32 {
  if (index.isWide) return probeRun<v128>(index, lows, highs, candidates, count, ranges, work, cursor);
  return probeRun<u64>(index, lows, highs, candidates, count, ranges, work, cursor);
}
