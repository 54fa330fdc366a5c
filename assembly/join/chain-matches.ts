// Turns the chains that probes found into pairs of outer row and build row, in the order of the outer rows.

import { positionsOfBits } from '../scan/select';
import { CACHED_SLOTS, JoinTable } from './hash-table';
import { MatchCursor } from './matches';
import { MATCHED, UNKNOWN } from './outcome';

const MAX_STEPS_IN_A_CALL: u32 = 1 << 16;
/** The links of so few rows take at most 512 KB. */
const CACHED_ROW_BITS: u32 = 17;

/** Reads the first two links of each chain in loops that do nothing else, so that the cache misses overlap. */
function fetchLinks(links: usize, chains: usize, count: u32): void {
  for (let probe: u32 = 0; probe < count; probe++) atomic.load<u32>(links + (load<u32>(chains + (probe << 2)) << 2));
  for (let probe: u32 = 0; probe < count; probe++)
    atomic.load<u32>(links + (load<u32>(links + (load<u32>(chains + (probe << 2)) << 2)) << 2));
}

/** Where a chain is at most one row, there is nothing to branch on. */
function takeHeads(cursor: MatchCursor, chains: usize, capacity: u32, outerRows: usize, refs: usize): u32 {
  const end = min(cursor.outerCount, cursor.outerRow + capacity);
  let count: u32 = 0;
  let outerRow = cursor.outerRow;
  // These two constants turn the number of a lane into the positions of its four bytes.
  const laneStep = i32x4.splat(0x04040404);
  const firstLane = i32x4.splat(0x03020100);
  for (; outerRow + 4 <= end; outerRow += 4) {
    const heads = v128.load(chains + (outerRow << 2));
    const found = <u32>i32x4.bitmask(i32x4.ne(heads, i32x4.splat(0)));
    const lanes = inline.always(positionsOfBits(found));
    const rows = i8x16.swizzle(heads, i32x4.add(i32x4.mul(lanes, laneStep), firstLane));
    v128.store(outerRows + (count << 2), i32x4.add(lanes, i32x4.splat(outerRow)));
    v128.store(refs + (count << 3), i64x2.extend_low_i32x4_u(rows));
    v128.store(refs + (count << 3), i64x2.extend_high_i32x4_u(rows), 16);
    count += popcnt(found);
  }
  for (; outerRow < end; outerRow++) {
    const row = load<u32>(chains + (outerRow << 2));
    store<u32>(outerRows + (count << 2), outerRow);
    store<u64>(refs + (count << 3), row);
    count += <u32>(row !== 0);
  }
  cursor.outerRow = end;
  return count;
}

/**
 * Works as `nextMatches` does, but gives numbers of build rows in place of row refs. The chains are used up as matches
 * are taken.
 */
export function nextChainMatches(
  cursor: MatchCursor,
  table: JoinTable,
  chains: usize,
  capacity: u32,
  outerRows: usize,
  refs: usize,
): u32 {
  if (!table.hasLongChains) return takeHeads(cursor, chains, capacity, outerRows, refs);
  const links = table.links;
  const satisfied = cursor.satisfied;
  let count: u32 = 0;
  let outerRow = cursor.outerRow;
  if (outerRow === 0 && (table.slotCount > CACHED_SLOTS || table.rowBits > CACHED_ROW_BITS))
    fetchLinks(links, chains, cursor.outerCount);
  for (const end = cursor.outerCount; outerRow < end; outerRow++) {
    while (outerRow + 4 < end && !v128.any_true(v128.load(chains + (outerRow << 2)))) outerRow += 4;
    if (satisfied && load<u8>(satisfied + outerRow) === 1) continue;
    const enough = count + cursor.maxMatchesPerRow;
    let row = load<u32>(chains + (outerRow << 2));
    for (; row && count < enough; row = load<u32>(links + (row << 2))) {
      if (count === capacity) {
        store<u32>(chains + (outerRow << 2), row);
        cursor.outerRow = outerRow;
        return count;
      }
      store<u32>(outerRows + (count << 2), outerRow);
      store<u64>(refs + (count++ << 3), row);
    }
    store<u32>(chains + (outerRow << 2), row);
    if (row) cursor.hasLeftMatches = 1;
  }
  cursor.outerRow = outerRow;
  return count;
}

/**
 * Works as `nextChainMatches` does, for a join that only asks which build rows have a match. It leaves out those whose
 * byte in `matched` is set, and unlinks them, so that a long chain is not walked again by every probe. Threads may
 * race, since whatever link they write skips only such rows.
 */
export function nextUnmatchedRows(
  cursor: MatchCursor,
  table: JoinTable,
  chains: usize,
  matched: usize,
  capacity: u32,
  outerRows: usize,
  refs: usize,
): u32 {
  if (!table.hasLongChains) return takeHeads(cursor, chains, capacity, outerRows, refs);
  const links = table.links;
  let count: u32 = 0;
  let steps: u32 = 0;
  let outerRow = cursor.outerRow;
  for (const end = cursor.outerCount; outerRow < end; outerRow++) {
    let row = load<u32>(chains + (outerRow << 2));
    for (let kept = row; row; steps++) {
      if (count === capacity || steps === MAX_STEPS_IN_A_CALL) {
        store<u32>(chains + (outerRow << 2), row);
        cursor.outerRow = outerRow;
        return count;
      }
      const next = load<u32>(links + (row << 2));
      if (load<u8>(matched + row - 1)) {
        if (row !== kept) store<u32>(links + (kept << 2), next);
      } else {
        store<u32>(outerRows + (count << 2), outerRow);
        store<u64>(refs + (count++ << 3), row);
        kept = row;
      }
      row = next;
    }
  }
  cursor.outerRow = outerRow;
  return count;
}

/**
 * Works as `nextChainMatches` does, where each outer row has a chain for each alternative of an OR. The table holds its
 * `rowCount` rows once for each, numbered on, and `chains` has one alternative's after another's. Chains ascend, so
 * merging them gives each row once. An outer row whose mark is unknown follows only the first `decisiveCount`.
 */
export function nextMergedMatches(
  cursor: MatchCursor,
  table: JoinTable,
  chains: usize,
  rowCount: u32,
  alternativeCount: u32,
  decisiveCount: u32,
  capacity: u32,
  outerRows: usize,
  refs: usize,
): u32 {
  const stride = cursor.outerCount << 2;
  let count: u32 = 0;
  let outerRow = cursor.outerRow;
  for (; outerRow < cursor.outerCount; outerRow++) {
    const mark = cursor.satisfied ? load<u8>(cursor.satisfied + outerRow) : 0;
    if (mark === MATCHED) continue;
    const own = chains + (outerRow << 2);
    const end = own + (mark === UNKNOWN ? decisiveCount : alternativeCount) * stride;
    for (const enough = count + cursor.maxMatchesPerRow; ; ) {
      let least = u32.MAX_VALUE;
      for (let chain = own, before: u32 = 0; chain < end; chain += stride, before += rowCount)
        if (load<u32>(chain)) least = min(least, load<u32>(chain) - before);
      if (least === u32.MAX_VALUE) break;
      if (count === enough) {
        cursor.hasLeftMatches = 1;
        break;
      }
      if (count === capacity) {
        cursor.outerRow = outerRow;
        return count;
      }
      store<u32>(outerRows + (count << 2), outerRow);
      store<u64>(refs + (count++ << 3), least);
      for (let chain = own, row = least; chain < end; chain += stride, row += rowCount)
        if (load<u32>(chain) === row) store<u32>(chain, load<u32>(table.links + (row << 2)));
    }
  }
  cursor.outerRow = outerRow;
  return count;
}

/** The position of each build row in its columns. The ref 0 stands for the row of NULLs at `nullRow`. */
export function buildPositionsOf(refs: usize, count: u32, nullRow: u32, positions: usize): void {
  let pair: u32 = 0;
  for (; pair + 4 <= count; pair += 4) {
    const rows = i32x4.shuffle(v128.load(refs + (pair << 3)), v128.load(refs + (pair << 3), 16), 0, 2, 4, 6);
    v128.store(positions + (pair << 2), i32x4.min_u(i32x4.sub(rows, i32x4.splat(1)), i32x4.splat(nullRow)));
  }
  for (; pair < count; pair++) store<u32>(positions + (pair << 2), min(load<u32>(refs + (pair << 3)) - 1, nullRow));
}

/** Sets a byte for each of the build rows. Threads may race, since all write the same. */
export function markBuildRows(refs: usize, count: u32, matched: usize): void {
  for (let pair: u32 = 0; pair < count; pair++) store<u8>(matched + load<u32>(refs + (pair << 3)) - 1, 1);
}
