// The batch probe: finds, for each of many intervals [low, high) of keys, its positions [start, end) in a sorted run.

import { gallop, isLess, keyAt } from '../key/rowkey';
import { prefetch } from '../memory/bytes';
import { getBit } from '../vector/bitmap';
import { bloomMayHold } from './bloom';
import { bucketOf, IndexRun } from './index-run';

/** One binary search: its answer is among `outcomes` positions from `position` on. */
@unmanaged
class Search {
  position: u32;
  outcomes: u32;
}

/** Bytes of working room for each probe: a key, its number and a search. */
export const PROBE_WORK_BYTES: u32 = 28;

// Sorted probes this close together find each other's cache lines, so galloping beats a search from the top.
const MAX_GALLOP_GAP: u32 = 32;
// A search within a bucket is so short that galloping wins only while its branches can be predicted.
const MAX_GALLOP_GAP_IN_BUCKETS: u32 = 1;

// This many keys fill a cache line, which the search for the start of a range has just read.
const NEAR_KEYS: u32 = 8;

function searchAt(searches: usize, index: u32): Search {
  return changetype<Search>(searches + (index << 3));
}

/** Each search gets its bucket, or else the positions from `from` to `end`. Returns at least the most outcomes of any. */
function startSearches(index: IndexRun, from: u32, end: u32, targets: usize, count: u32, searches: usize): u32 {
  const buckets = index.buckets;
  const shift = <u64>index.bucketShift;
  const lastBucket = <u64>index.bucketCount - 1;
  let most: u32 = 0;
  for (let probe: u32 = 0; probe < count; probe++) {
    if (buckets) {
      const bucket = bucketOf(buckets, shift, lastBucket, targets + (probe << 3));
      from = load<u32>(bucket);
      end = load<u32>(bucket, 4);
    }
    searchAt(searches, probe).position = from;
    searchAt(searches, probe).outcomes = end - from + 1;
    most = max(most, end - from + 1);
  }
  return most;
}

/**
 * Takes one step of every binary search before the next step of any. The loads of one round do not depend on each
 * other and nothing branches on them, so their cache misses overlap. A search that has ended takes steps of 0.
 */
function searchTogether<Key>(index: IndexRun, from: u32, end: u32, targets: usize, count: u32, searches: usize): void {
  const keysBefore = index.keys - sizeof<Key>();
  for (let most = startSearches(index, from, end, targets, count, searches); most > 1; most -= most >> 1) {
    for (let probe: u32 = 0; probe < count; probe++) {
      const search = searchAt(searches, probe);
      const half = search.outcomes >> 1;
      const pivot = keyAt<Key>(keysBefore, search.position + half);
      search.position += half & -(<i32>inline.always(isLess<Key>(pivot, keyAt<Key>(targets, probe))));
      search.outcomes -= half;
    }
  }
}

/**
 * Walks on from `from` or, where the first target lies before that, from the start. This is all of a merge join when
 * the targets are close together.
 */
function searchSorted<Key>(index: IndexRun, from: u32, targets: usize, count: u32, searches: usize): void {
  const keys = index.keys;
  const buckets = index.buckets;
  const lastTarget = keyAt<Key>(targets, count - 1);
  let position = from > 0 && isLess<Key>(keyAt<Key>(keys, from - 1), targets) ? from : 0;
  let end: u32;
  if (buckets) {
    position = max(position, load<u32>(bucketOf(buckets, index.bucketShift, index.bucketCount - 1, targets)));
    end = load<u32>(bucketOf(buckets, index.bucketShift, index.bucketCount - 1, lastTarget), 4);
  } else {
    position = gallop<Key>(keys, position, index.count, targets, false);
    end = gallop<Key>(keys, position, index.count, lastTarget, false);
  }
  if ((end - position) / count > (buckets ? MAX_GALLOP_GAP_IN_BUCKETS : MAX_GALLOP_GAP)) {
    searchTogether<Key>(index, position, end, targets, count, searches);
    return;
  }
  for (let probe: u32 = 0; probe < count; probe++) {
    position = inline.always(gallop<Key>(keys, position, end, keyAt<Key>(targets, probe), false));
    searchAt(searches, probe).position = position;
  }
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
  const searches = keyAt<Key>(targets, count);
  const probes = searches + (count << 3);

  let searchCount: u32 = 0;
  let isSorted = true;
  let arePoints = sizeof<Key>() === 8;
  for (let probe: u32 = 0; probe < count; probe++) {
    store<u64>(ranges + (probe << 3), 0);
    const low = keyAt<Key>(lows, probe);
    const high = keyAt<Key>(highs, probe);
    if (!getBit(candidates, probe) || !isLess<Key>(low, high) || isLess<Key>(lastKey, low) || !isLess<Key>(keys, high))
      continue;
    if (load<u64>(high) - load<u64>(low) !== 1) arePoints = false;
    else if (bloom && !bloomMayHold(bloom, index.bloomWords, load<u64>(low))) continue;
    if (isSorted && searchCount > 0) isSorted = !isLess<Key>(low, keyAt<Key>(targets, searchCount - 1));
    store<Key>(keyAt<Key>(targets, searchCount), load<Key>(low));
    store<u32>(probes + (searchCount++ << 2), probe);
  }
  if (searchCount === 0) return -1;

  if (isSorted && searchCount > 2)
    searchSorted<Key>(index, cursor ? load<u32>(cursor) : 0, targets, searchCount, searches);
  else searchTogether<Key>(index, 0, keyCount, targets, searchCount, searches);
  if (cursor) store<u32>(cursor, searchAt(searches, searchCount - 1).position);

  // Most ranges end within a few keys of their start. The others are listed again, and their ends are searched for.
  const reach: u32 = arePoints && !index.rows ? 2 : NEAR_KEYS;
  const rows = index.rows;
  let hitCount = 0;
  let farCount: u32 = 0;
  for (let search: u32 = 0; search < searchCount; search++) {
    const probe = load<u32>(probes + (search << 2));
    const start = searchAt(searches, search).position;
    const high = keyAt<Key>(highs, probe);
    // The matches are taken by a loop that branches, whose cache misses would not overlap.
    if (rows) prefetch(rows + (start << 2));
    let end = start;
    let isFar = true;
    if (start + reach <= keyCount) {
      isFar = inline.always(isLess<Key>(keyAt<Key>(keys, start + reach - 1), high));
      for (let step = reach >> 1; step > 0; step >>= 1)
        end += step & -(<i32>inline.always(isLess<Key>(keyAt<Key>(keys, end + step - 1), high)));
    }
    store<u32>(ranges + (probe << 3), start);
    store<u32>(ranges + (probe << 3), end, 4);
    hitCount += <i32>(end > start) & <i32>!isFar;
    store<Key>(keyAt<Key>(targets, farCount), load<Key>(high));
    store<u32>(probes + (farCount << 2), probe);
    farCount += <u32>isFar;
  }
  if (index.buckets) searchTogether<Key>(index, 0, keyCount, targets, farCount, searches);
  for (let search: u32 = 0; search < farCount; search++) {
    const range = ranges + (load<u32>(probes + (search << 2)) << 3);
    const end = index.buckets
      ? searchAt(searches, search).position
      : inline.always(gallop<Key>(keys, load<u32>(range, 4), keyCount, keyAt<Key>(targets, search), false));
    store<u32>(range, end, 4);
    hitCount += <i32>(end > load<u32>(range));
  }
  return hitCount;
}

/** In a run whose keys equal their positions, an interval of keys is its own answer. */
function probeInPlace(keyCount: u64, lows: usize, highs: usize, candidates: usize, count: u32, ranges: usize): i32 {
  let hitCount = 0;
  for (let probe: u32 = 0; probe < count; probe++) {
    const start = load<u64>(lows + (probe << 3));
    const end = min(load<u64>(highs + (probe << 3)), keyCount);
    const isHit = getBit(candidates, probe) & <u32>(start < end);
    store<u64>(ranges + (probe << 3), (start | (end << 32)) & -(<u64>isHit));
    hitCount += isHit;
  }
  return hitCount || -1;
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
  if (index.keysInPlace === index.count) return probeInPlace(index.count, lows, highs, candidates, count, ranges);
  return probeRun<u64>(index, lows, highs, candidates, count, ranges, work, cursor);
}
