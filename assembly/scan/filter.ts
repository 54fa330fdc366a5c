// The scan filter: pushed-down terms on stored columns, by block minimum and maximum first, then by SIMD.

import { DELETE_PAGE_ROWS, deletePageOf } from '../storage/deletes';
import { BLOCK_ROWS, blockOf, Encoding, Segment } from '../storage/layout';
import { lowBits, wordAt } from '../vector/bitmap';
import { keepFlagged, keepRange } from './compare';
import { KeySet, keepKeys } from './runtime-filter';
import { selectBits } from './select';

export enum FilterKind {
  /** Keeps the rows whose ordinals are from `low` to `high`. */
  Inside,
  /** Keeps the rows whose ordinals are outside that interval. */
  Outside,
  /** Skips blocks as `Inside` does, but tests no row: for ordinals that are not exact. */
  Blocks,
  IsNull,
  IsNotNull,
  /** Dictionary codes from `low` to `high`. */
  CodesInside,
  CodesOutside,
  /** Dictionary codes with a 1 in `accepted`, which has room for twice as many. */
  CodeSet,
  /** Ordinals in the `KeySet` at `accepted`. The rows that still pass must be in that set's range, and not NULL. */
  Keys,
}

@unmanaged
export class SegmentFilter {
  low: i64;
  high: i64;
  kind: FilterKind;
  segment: Segment;
  accepted: usize;
  unused: u32;
}

/** What `filterRows` returns when minimum and maximum rule the block out. */
export const BLOCK_SKIPPED: i32 = 1 << 30;

function filterAt(filters: usize, index: u32): SegmentFilter {
  return changetype<SegmentFilter>(filters + index * offsetof<SegmentFilter>());
}

function rulesOutBlock(filter: SegmentFilter, row: u32): bool {
  const block = blockOf(filter.segment, row);
  if (filter.kind === FilterKind.Outside) return block.low >= filter.low && block.high <= filter.high;
  if (filter.kind !== FilterKind.Inside && filter.kind !== FilterKind.Blocks) return false;
  return max(block.low, filter.low) > min(block.high, filter.high);
}

function isBlockRuledOut(filters: usize, filterCount: u32, row: u32): bool {
  for (let index: u32 = 0; index < filterCount; index++) if (rulesOutBlock(filterAt(filters, index), row)) return true;
  return false;
}

/**
 * Counts the consecutive blocks that their minimum and maximum rule out, among the blocks of the rows from `first` to
 * before `end`.
 */
export function countSkippedBlocks(filters: usize, filterCount: u32, first: u32, end: u32): u32 {
  let count: u32 = 0;
  for (let row = first - (first % BLOCK_ROWS); row < end; row += BLOCK_ROWS) {
    if (!isBlockRuledOut(filters, filterCount, row)) break;
    count++;
  }
  return count;
}

function keepValidity(validity: usize, first: u32, wanted: bool, words: u32, passing: usize): void {
  if (!validity && wanted) return;
  for (let word: u32 = 0; word < words; word++) {
    const valid = validity ? wordAt(validity, first + (word << 6)) : u64.MAX_VALUE;
    store<u64>(passing + (word << 3), load<u64>(passing + (word << 3)) & (wanted ? valid : ~valid));
  }
}

function keepStored(
  segment: Segment,
  first: u32,
  low: i64,
  high: i64,
  negated: bool,
  words: u32,
  passing: usize,
): void {
  const values = segment.data + first * segment.width;
  if (segment.encoding === Encoding.Raw) keepRange<f64>(values, low, high, negated, words, passing);
  else if (segment.width === 1) keepRange<i8>(values, low, high, negated, words, passing);
  else if (segment.width === 2) keepRange<i16>(values, low, high, negated, words, passing);
  else if (segment.width === 4) keepRange<i32>(values, low, high, negated, words, passing);
  else keepRange<i64>(values, low, high, negated, words, passing);
}

function keepOrdinals(filter: SegmentFilter, first: u32, words: u32, passing: usize): void {
  const segment = filter.segment;
  const negated = filter.kind === FilterKind.Outside;
  keepValidity(segment.validity, first, true, words, passing);

  // Clamped to the block, the bounds fit the stored width.
  const block = blockOf(segment, first);
  const low = max(filter.low, block.low);
  const high = min(filter.high, block.high);
  const everyValuePasses = negated ? low > high : low === block.low && high === block.high;
  if (everyValuePasses) return;
  const base = segment.encoding === Encoding.Raw ? 0 : segment.low;
  keepStored(segment, first, low - base, high - base, negated, words, passing);
}

function applyFilter(filter: SegmentFilter, first: u32, count: u32, passing: usize): void {
  const words = (count + 63) >> 6;
  const segment = filter.segment;
  const kind = filter.kind;
  if (kind === FilterKind.Inside || kind === FilterKind.Outside) {
    keepOrdinals(filter, first, words, passing);
  } else if (kind === FilterKind.IsNull || kind === FilterKind.IsNotNull) {
    keepValidity(segment.validity, first, kind === FilterKind.IsNotNull, words, passing);
  } else if (kind === FilterKind.CodeSet) {
    keepFlagged(
      segment.data + first * segment.width,
      segment.width,
      filter.accepted,
      segment.entryCount,
      words,
      passing,
    );
  } else if (kind === FilterKind.Keys) {
    keepKeys(changetype<KeySet>(filter.accepted), segment, first, count, passing);
  } else if (kind !== FilterKind.Blocks) {
    keepStored(segment, first, filter.low, filter.high, kind === FilterKind.CodesOutside, words, passing);
  }
}

/**
 * Tests `count` rows from `first` on, all in one block. Returns how many are live and pass and, unless that is all of them, writes
 * their offsets from `first` to `selection`, which needs room for 4 more. `passing` is room for a bitmap of the rows.
 */
export function filterRows(
  filters: usize,
  filterCount: u32,
  deletes: usize,
  first: u32,
  count: u32,
  passing: usize,
  selection: usize,
): i32 {
  if (filterCount === 0 && !deletes) return count;
  if (isBlockRuledOut(filters, filterCount, first)) return BLOCK_SKIPPED;
  const words = (count + 63) >> 6;
  const deleted = deletePageOf(deletes, first);
  for (let word: u32 = 0; word < words; word++) {
    const gone = deleted ? wordAt(deleted, (first % DELETE_PAGE_ROWS) + (word << 6)) : 0;
    store<u64>(passing + (word << 3), lowBits(count - (word << 6)) & ~gone);
  }
  for (let index: u32 = 0; index < filterCount; index++) applyFilter(filterAt(filters, index), first, count, passing);
  return selectBits(passing, count, selection);
}

/** Notes that the entries `first + offsets[i]` pass a dictionary term. */
export function acceptCodes(filter: SegmentFilter, first: u32, offsets: usize, count: u32): void {
  for (let index: u32 = 0; index < count; index++) {
    store<u8>(filter.accepted + first + load<u32>(offsets + (index << 2)), 1);
  }
}

function isOneRange(filter: SegmentFilter, codeCount: u32, flag: u8): bool {
  let first: u32 = 0;
  while (first < codeCount && load<u8>(filter.accepted + first) !== flag) first++;
  let end = first;
  while (end < codeCount && load<u8>(filter.accepted + end) === flag) end++;
  for (let code = end; code < codeCount; code++) if (load<u8>(filter.accepted + code) === flag) return false;
  filter.low = first;
  filter.high = <i64>end - 1;
  return first < end;
}

/** Picks the quickest test for the accepted codes. Returns false when there are none. */
export function chooseCodeFilter(filter: SegmentFilter, codeCount: u32): bool {
  if (isOneRange(filter, codeCount, 1)) filter.kind = FilterKind.CodesInside;
  else if (isOneRange(filter, codeCount, 0)) filter.kind = FilterKind.CodesOutside;
  else filter.kind = FilterKind.CodeSet;
  return filter.kind !== FilterKind.CodesOutside || filter.high - filter.low + 1 < <i64>codeCount;
}
