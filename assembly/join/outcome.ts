// `matched` has a byte for each outer row of a batch. It starts at 0, for no match so far.

import { isValid } from '../vector/bitmap';

export const MATCHED: u8 = 1;
/** The row has no match, but a comparison with NULL might have been one. */
export const UNKNOWN: u8 = 2;

/** Returns how many of the pairs were their outer row's first. */
export function markMatched(outerRows: usize, count: u32, matched: usize): u32 {
  let firstCount: u32 = 0;
  for (let pair: u32 = 0; pair < count; pair++) {
    const flag = matched + load<u32>(outerRows + (pair << 2));
    firstCount += <u32>(load<u8>(flag) === 0);
    store<u8>(flag, MATCHED);
  }
  return firstCount;
}

/**
 * Notes the ref of each outer row's first pair in `firstRefs`. Leaves only the first pairs in `refs`, and returns how
 * many they are.
 */
export function keepFirstMatches(outerRows: usize, refs: usize, count: u32, matched: usize, firstRefs: usize): u32 {
  let keptCount: u32 = 0;
  for (let pair: u32 = 0; pair < count; pair++) {
    const row = load<u32>(outerRows + (pair << 2));
    if (load<u8>(matched + row)) continue;
    const ref = load<u64>(refs + (pair << 3));
    store<u8>(matched + row, MATCHED);
    store<u64>(firstRefs + (row << 3), ref);
    store<u64>(refs + (keptCount++ << 3), ref);
  }
  return keptCount;
}

/** Reads a BOOLEAN for each pair. TRUE marks the pair's outer row as matched, and NULL marks it as unknown. */
export function markTested(outerRows: usize, values: usize, validity: usize, count: u32, matched: usize): void {
  for (let pair: u32 = 0; pair < count; pair++) {
    const flag = matched + load<u32>(outerRows + (pair << 2));
    if (load<u8>(flag) === MATCHED) continue;
    if (!isValid(validity, pair)) store<u8>(flag, UNKNOWN);
    else if (load<i32>(values + (pair << 2))) store<u8>(flag, MATCHED);
  }
}

/**
 * Makes the mark NULL for rows without a match: for all of them when the other side holds a NULL, and otherwise for
 * those whose own key is NULL.
 */
export function markUnknown(matched: usize, count: u32, validity: usize, otherHoldsNull: bool): void {
  for (let row: u32 = 0; row < count; row++) {
    if (load<u8>(matched + row) === 0 && (otherHoldsNull || !isValid(validity, row))) store<u8>(matched + row, UNKNOWN);
  }
}

/** Lists the outer rows that are matched, or those that surely are not. Returns how many. */
export function selectMatched(matched: usize, count: u32, wanted: bool, outerRows: usize): u32 {
  let selected: u32 = 0;
  for (let row: u32 = 0; row < count; row++) {
    store<u32>(outerRows + (selected << 2), row);
    selected += <u32>(load<u8>(matched + row) === <u8>wanted);
  }
  return selected;
}

/** It reads whole 16-byte lanes of `matched`, which every allocation has room for. */
export function matchedAsBooleans(matched: usize, count: u32, out: usize, validity: usize): void {
  for (let row: u32 = 0; row < count; row++) store<i32>(out + (row << 2), load<u8>(matched + row) & MATCHED);
  for (let row: u32 = 0; row < count; row += 16)
    store<u16>(validity + (row >> 3), i8x16.bitmask(i8x16.ne(v128.load(matched + row), i8x16.splat(UNKNOWN))));
}

/**
 * Copies the pairs of a left join, and adds a pair with a row of NULLs in the place of each unmatched outer row from
 * `firstRow` to before `endRow`. Returns how many pairs that makes.
 */
export function padUnmatched(
  outerRows: usize,
  refs: usize,
  count: u32,
  matched: usize,
  firstRow: u32,
  endRow: u32,
  paddedOuterRows: usize,
  paddedRefs: usize,
): u32 {
  let written: u32 = 0;
  let pair: u32 = 0;
  for (let row = firstRow; row <= endRow; row++) {
    for (; pair < count && load<u32>(outerRows + (pair << 2)) === row; pair++) {
      store<u32>(paddedOuterRows + (written << 2), row);
      store<u64>(paddedRefs + (written++ << 3), load<u64>(refs + (pair << 3)));
    }
    if (row === endRow || load<u8>(matched + row)) continue;
    store<u32>(paddedOuterRows + (written << 2), row);
    store<u64>(paddedRefs + (written++ << 3), 0);
  }
  return written;
}

/** Does the work of `padUnmatched` where no outer row has two pairs, so that each has a place of its own. */
export function placeSoleMatches(outerRows: usize, refs: usize, count: u32, firstRow: u32, zeroedRefs: usize): void {
  for (let pair: u32 = 0; pair < count; pair++)
    store<u64>(zeroedRefs + ((load<u32>(outerRows + (pair << 2)) - firstRow) << 3), load<u64>(refs + (pair << 3)));
}

/**
 * Marks the outer rows that found a row other than themselves. It is for stored rows that have looked up their own
 * keys.
 */
export function markOthers(ownRefs: usize, outerRows: usize, refs: usize, count: u32, matched: usize): void {
  for (let pair: u32 = 0; pair < count; pair++) {
    const row = load<u32>(outerRows + (pair << 2));
    store<u8>(matched + row, <u8>(load<u64>(refs + (pair << 3)) !== load<u64>(ownRefs + (row << 3))));
  }
}
