// A range join builds its hash table from sorted rows, so each chain is sorted too. The chains are then laid out one
// after another, as entries. A probe finds its part of a chain by binary search within one bucket of ordinals, and a
// tree over the entries leads it past those that fail a bound on a second column.
// Rows are counted from 1, as in the table, and so are positions.

import { compareAt } from '../aggregate/compare-values';
import { areOrdinalsExact, ordinalAt } from '../vector/ordinal';
import { Physical, widthOf } from '../vector/physical';
import { IndexRange, MatchCursor } from './matches';

@unmanaged
export class ChainEntry {
  /**
   * The ordinal's bits are inverted for a descending column, so that every search looks for entries that are great
   * enough.
   */
  ordinal: i64;
  /** Where the row's value is, for when ordinals cannot decide. */
  value: usize;
  row: u32;
}

/** One column of the build rows, in the order of the chains. */
@unmanaged
export class ChainColumn {
  /** A `ChainEntry` for each node of the tree, and then one for each position. */
  entries: usize;
  /** Node 1 is the root, and node i has the greater entry of 2i and 2i + 1. This is a power of two, or 0 for no tree. */
  nodeCount: u32;
  /** The sorted column has a bucket for each position, which holds the first position of that bucket or a later one. */
  buckets: usize;
  physical: Physical;
  isDescending: u32;
}

function entryAt(entries: usize, index: u32): ChainEntry {
  return changetype<ChainEntry>(entries + (index << 4));
}

function rangeAt(ranges: usize, index: u32): IndexRange {
  return changetype<IndexRange>(ranges + (index << 3));
}

function ordinalIn(column: ChainColumn, value: usize): i64 {
  const physical = column.physical;
  return inline.always(ordinalAt(physical, value, 0)) ^ -(<i64>column.isDescending);
}

function reachesOnTie(column: ChainColumn, entry: ChainEntry, value: usize, isStrict: bool): bool {
  // An entry that only pads the tree has no value.
  if (!entry.row) return false;
  const order = compareAt(column.physical, entry.value, value);
  return (column.isDescending ? -order : order) >= <i32>isStrict;
}

/** Whether the entry comes after the value in the column's order or, unless `isStrict`, equals it. */
function reaches(column: ChainColumn, entry: ChainEntry, ordinal: i64, value: usize, isStrict: bool): bool {
  return entry.ordinal === ordinal ? reachesOnTie(column, entry, value, isStrict) : entry.ordinal > ordinal;
}

/** The first step of the layout, which takes the rows from last to first: each row's range gets the length of its chain's rest. */
export function measureChains(links: usize, first: u32, count: u32, rests: usize): void {
  for (let row = first + count; row > first; row--)
    rangeAt(rests, row).end = rangeAt(rests, load<u32>(links + (row << 2))).end + 1;
}

/** The second step, from first to last: each range becomes the positions of that rest. Returns how many are taken. */
export function placeChains(links: usize, first: u32, count: u32, rests: usize, taken: u32): u32 {
  for (let row = first + 1; row <= first + count; row++) {
    const rest = rangeAt(rests, row);
    if (!rest.start) {
      rest.start = taken + 1;
      taken += rest.end;
    }
    rest.end += rest.start;
    const next = load<u32>(links + (row << 2));
    if (next) rangeAt(rests, next).start = rest.start + 1;
  }
  return taken;
}

export function fillChainEntries(column: ChainColumn, values: usize, first: u32, count: u32, rests: usize): void {
  const width = widthOf(column.physical);
  for (let row = first + 1; row <= first + count; row++) {
    const entry = entryAt(column.entries, column.nodeCount + rangeAt(rests, row).start);
    entry.value = values + (row - 1) * width;
    entry.ordinal = ordinalIn(column, entry.value);
    entry.row = row;
  }
}

/** Takes the nodes from last to first. */
export function fillChainTree(column: ChainColumn, first: u32, count: u32): void {
  const entries = column.entries;
  for (let node = first + count; node > first; node--) {
    const left = entryAt(entries, node << 1);
    const right = entryAt(entries, (node << 1) + 1);
    const isLeft = !right.row || (left.row !== 0 && reaches(column, left, right.ordinal, right.value, false));
    v128.store(entries + (node << 4), v128.load(changetype<usize>(isLeft ? left : right)));
  }
}

/** A chain's buckets cut the span of its ordinals into equal parts. This never falls as the ordinal grows. */
function bucketOf(entries: usize, start: u32, end: u32, ordinal: i64): u32 {
  const least = entryAt(entries, start).ordinal;
  const span = <f64>entryAt(entries, end - 1).ordinal - <f64>least + 1;
  const share = (<f64>max(ordinal, least) - <f64>least) / span;
  return start + min(<u32>(share * <f64>(end - start)), end - start - 1);
}

/** Takes the positions from first to last. `start` is that of the chain where the last call stopped, which it returns. */
export function fillChainBuckets(column: ChainColumn, first: u32, count: u32, rests: usize, start: u32): u32 {
  const entries = column.entries;
  let bucket =
    start > first
      ? start
      : bucketOf(entries, start, endOfChain(entries, rests, start), entryAt(entries, first).ordinal) + 1;
  for (let position = first + 1; position <= first + count; position++) {
    const end = endOfChain(entries, rests, start);
    const ordinal = entryAt(entries, position).ordinal;
    const own = inline.always(bucketOf(entries, start, end, ordinal));
    for (; bucket <= own; bucket++) store<u32>(column.buckets + (bucket << 2), position);
    if (position + 1 < end) continue;
    for (; bucket < end; bucket++) store<u32>(column.buckets + (bucket << 2), end);
    store<u32>(column.buckets + (end << 2), end);
    start = end;
  }
  return start;
}

function endOfChain(entries: usize, rests: usize, start: u32): u32 {
  return rangeAt(rests, entryAt(entries, start).row).end;
}

/** The pages and the cache lines of this many searches stay at hand from one step to the next. */
export const SEARCHES_AT_ONCE: u32 = 128;

/** One probe's binary search. What is left of it is `length` entries from `low` on. */
@unmanaged
export class ChainSearch {
  ordinal: i64;
  low: u32;
  length: u32;
}

function searchAt(searches: usize, index: u32): ChainSearch {
  return changetype<ChainSearch>(searches + (index << 4));
}

/** Reads the element at which each search stands, in a loop so short that many cache misses overlap. */
function fetchStarts(elements: usize, shift: u32, searches: usize, count: u32): void {
  for (let probe: u32 = 0; probe < count; probe++)
    atomic.load<u32>(elements + (searchAt(searches, probe).low << shift));
}

/** All the searches take a step before any takes its next, so that their cache misses overlap. */
function narrowTogether(
  column: ChainColumn,
  values: usize,
  count: u32,
  isStrict: bool,
  isEnd: bool,
  chains: usize,
  ranges: usize,
  searches: usize,
): void {
  const entries = column.entries;
  const width = widthOf(column.physical);
  const mayTie = !areOrdinalsExact(column.physical, i64.MIN_VALUE, i64.MAX_VALUE);
  let longest: u32 = 0;
  for (let probe: u32 = 0; probe < count; probe++) {
    const search = searchAt(searches, probe);
    const ordinal = inline.always(ordinalIn(column, values + probe * width));
    const start = rangeAt(chains, probe).start;
    const end = rangeAt(chains, probe).end;
    search.ordinal = ordinal;
    search.low = end ? inline.always(bucketOf(entries, start, end, ordinal)) : 0;
  }
  fetchStarts(column.buckets, 2, searches, count);
  for (let probe: u32 = 0; probe < count; probe++) {
    const search = searchAt(searches, probe);
    const bucket = column.buckets + (search.low << 2);
    search.length = select<u32>(load<u32>(bucket, 4) - load<u32>(bucket), 0, search.low);
    search.low = load<u32>(bucket);
    longest |= search.length;
  }
  fetchStarts(entries, 4, searches, count);
  for (; longest; longest >>= 1)
    for (let probe: u32 = 0; probe < count; probe++) {
      const search = searchAt(searches, probe);
      const length = search.length;
      // A search that is over stays where it is, and reads the unused entry 0.
      const entry = entryAt(entries, select<u32>(search.low + (length >> 1), 0, length));
      const isTie = <u32>(entry.ordinal === search.ordinal);
      let isReached = <u32>(entry.ordinal > search.ordinal) | (isTie & <u32>!isStrict);
      if (mayTie && isTie) isReached = <u32>reachesOnTie(column, entry, values + probe * width, isStrict);
      search.low += ((length + 1) >> 1) & (isReached - 1);
      search.length = length >> 1;
    }
  for (let probe: u32 = 0; probe < count; probe++)
    store<u32>(ranges + (probe << 3) + ((<u32>isEnd) << 2), searchAt(searches, probe).low);
}

/**
 * Moves the start of each probe's range, or its end, to the first entry of its whole chain that reaches the probe's value.
 * `searches` is room for `SEARCHES_AT_ONCE` of `ChainSearch`.
 */
export function narrowChainRanges(
  column: ChainColumn,
  values: usize,
  count: u32,
  isStrict: bool,
  isEnd: bool,
  chains: usize,
  ranges: usize,
  searches: usize,
): void {
  const width = widthOf(column.physical);
  for (let first: u32 = 0; first < count; first += SEARCHES_AT_ONCE) {
    const size = min(SEARCHES_AT_ONCE, count - first);
    narrowTogether(
      column,
      values + first * width,
      size,
      isStrict,
      isEnd,
      chains + (first << 3),
      ranges + (first << 3),
      searches,
    );
  }
}

/** The first position from `from` on whose entry reaches the value, or one at or past `end`. */
function searchTree(tree: ChainColumn, value: usize, isStrict: bool, from: u32, end: u32): u32 {
  const entries = tree.entries;
  const nodeCount = tree.nodeCount;
  const ordinal = ordinalIn(tree, value);
  let position = from;
  for (let height: u32 = 0; position < end; ) {
    if (!inline.always(reaches(tree, entryAt(entries, (nodeCount + position) >> height), ordinal, value, isStrict))) {
      position += 1 << height;
      height = ctz(position);
    } else if (height === 0) break;
    else height--;
  }
  return position;
}

/** Works as `nextMatches` does, on ranges of entries. With a `tree`, a match must also reach its probe's value there. */
export function nextRangeMatches(
  cursor: MatchCursor,
  sorted: ChainColumn,
  ranges: usize,
  tree: usize,
  values: usize,
  isStrict: bool,
  capacity: u32,
  outerRows: usize,
  refs: usize,
): u32 {
  const entries = sorted.entries;
  const width = tree ? widthOf(changetype<ChainColumn>(tree).physical) : 0;
  let count: u32 = 0;
  let outerRow = cursor.outerRow;
  for (; outerRow < cursor.outerCount; outerRow++) {
    if (cursor.satisfied && load<u8>(cursor.satisfied + outerRow) === 1) continue;
    const range = rangeAt(ranges, outerRow);
    const end = range.end;
    let position = range.start;
    for (const enough = count + cursor.maxMatchesPerRow; count < enough; position++) {
      if (tree)
        position = searchTree(changetype<ChainColumn>(tree), values + outerRow * width, isStrict, position, end);
      if (position >= end) break;
      if (count === capacity) {
        range.start = position;
        cursor.outerRow = outerRow;
        return count;
      }
      store<u32>(outerRows + (count << 2), outerRow);
      store<u64>(refs + (count++ << 3), entryAt(entries, position).row);
    }
    range.start = position;
    if (position < end) cursor.hasLeftMatches = 1;
  }
  cursor.outerRow = outerRow;
  return count;
}
