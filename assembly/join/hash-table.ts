// A join's hash table chains the numbers of its build rows, counted from 1. Each row's key is one word: packed exactly
// where it fits, and otherwise a hash, whose matches the join verifies. Each word has a chain of its own.
// Dense packed keys address its head directly, and the others find it by linear probing.

import { copyBytes } from '../memory/bytes';
import { getBit } from '../vector/bitmap';
import { MatchCursor } from './matches';
import { MATCHED, UNKNOWN } from './outcome';

@unmanaged
export class JoinTable {
  /** The first row of each chain, or 0. Unless they are addressed directly, at least one stays 0. */
  heads: usize;
  /** Takes a mixed word to its slot. 0 stands for direct addressing. */
  shift: u32;
  /** This holds a word for each build row. Direct addressing needs none. */
  words: usize;
  /** For each row, the next of its chain. */
  links: usize;
  /** This is set once some chain has two rows. */
  hasLongChains: u32;
}

const MAX_STEPS_IN_A_CALL: u32 = 1 << 16;

function homeOf(shift: u64, word: u64): u32 {
  return <u32>select<u64>((word * 0x9e3779b97f4a7c15) >> shift, word, shift !== 0);
}

function slotAfter(shift: u64, slot: u32): u32 {
  return (slot + 1) & <u32>(u64.MAX_VALUE >> shift);
}

/** The number of the alternative is part of the word, so that no chain holds rows of two. */
export function hashesToWords(hashes: usize, count: u32, alternative: u32, words: usize): void {
  for (let row: u32 = 0; row < count; row++)
    store<u64>(words + (row << 3), ((<u64>alternative) << 32) | load<u32>(hashes + (row << 2)));
}

/** Adds the rows from `first` on that have a bit in `candidates`. It goes backwards, so that chains ascend. */
export function insertRows(
  table: JoinTable,
  first: u32,
  words: usize,
  candidates: usize,
  count: u32,
  isShared: bool,
): void {
  const heads = table.heads;
  const shift = <u64>table.shift;
  const links = table.links;
  const storedWords = table.words;
  if (storedWords) copyBytes(storedWords + ((first + 1) << 3), words, count << 3);
  let displaced: u32 = 0;
  for (let index = count - 1; <i32>index >= 0; index--) {
    if (!getBit(candidates, index)) continue;
    const row = first + index + 1;
    const word = load<u64>(words + (index << 3));
    for (let slot = homeOf(shift, word); ; ) {
      const head = heads + (slot << 2);
      const next = atomic.load<u32>(head);
      if (storedWords && next && load<u64>(storedWords + (next << 3)) !== word) {
        slot = slotAfter(shift, slot);
        continue;
      }
      if (!isShared) store<u32>(head, row);
      else if (atomic.cmpxchg<u32>(head, next, row) !== next) continue;
      store<u32>(links + (row << 2), next);
      displaced |= next;
      break;
    }
  }
  if (displaced) table.hasLongChains = 1;
}

/**
 * Looks up each probe's chain, or 0. All the probes take one step before any takes the next, with no branch, so that
 * their cache misses overlap. `work` is room for 8 bytes a probe.
 */
export function findChains(
  table: JoinTable,
  words: usize,
  candidates: usize,
  count: u32,
  chains: usize,
  work: usize,
): void {
  const heads = table.heads;
  const shift = <u64>table.shift;
  const storedWords = table.words;
  if (!storedWords) {
    for (let probe: u32 = 0; probe < count; probe++) {
      const keep = -getBit(candidates, probe);
      store<u32>(chains + (probe << 2), load<u32>(heads + ((load<u32>(words + (probe << 3)) & keep) << 2)) & keep);
    }
    return;
  }
  let end = work;
  for (let probe: u32 = 0; probe < count; probe++) {
    const slot = homeOf(shift, load<u64>(words + (probe << 3)));
    const row = load<u32>(heads + (slot << 2)) & -getBit(candidates, probe);
    store<u32>(chains + (probe << 2), row);
    end = keepIf(row !== 0, probe, slot, end);
  }
  while (end > work) {
    let kept = work;
    for (let open = work; open < end; open += 8) {
      const probe = load<u32>(open);
      const row = load<u32>(chains + (probe << 2));
      const isOther = load<u64>(storedWords + (row << 3)) !== load<u64>(words + (probe << 3));
      const slot = slotAfter(shift, load<u32>(open, 4));
      const next = select<u32>(load<u32>(heads + (slot << 2)), row, isOther);
      store<u32>(chains + (probe << 2), next);
      kept = keepIf(<bool>(<u32>isOther & <u32>(next !== 0)), probe, slot, kept);
    }
    end = kept;
  }
}

/** Lists a probe whose slot's word has yet to be compared. Returns the end of the list. */
function keepIf(isOpen: bool, probe: u32, slot: u32, end: usize): usize {
  store<u32>(end, probe);
  store<u32>(end, slot, 4);
  return end + ((<u32>isOpen) << 3);
}

/** Where a chain is at most one row, there is nothing to branch on. */
function takeHeads(cursor: MatchCursor, chains: usize, capacity: u32, outerRows: usize, refs: usize): u32 {
  const end = min(cursor.outerCount, cursor.outerRow + capacity);
  let count: u32 = 0;
  for (let outerRow = cursor.outerRow; outerRow < end; outerRow++) {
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
  for (const end = cursor.outerCount; outerRow < end; outerRow++) {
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
  for (let pair: u32 = 0; pair < count; pair++)
    store<u32>(positions + (pair << 2), min(load<u32>(refs + (pair << 3)) - 1, nullRow));
}

/** Sets a byte for each of the build rows. Threads may race, since all write the same. */
export function markBuildRows(refs: usize, count: u32, matched: usize): void {
  for (let pair: u32 = 0; pair < count; pair++) store<u8>(matched + load<u32>(refs + (pair << 3)) - 1, 1);
}
