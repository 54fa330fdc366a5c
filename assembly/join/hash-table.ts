// A join's hash table chains the numbers of its build rows, counted from 1. Each row's key is one word: packed exactly
// where it fits, and otherwise a hash, whose matches the join verifies. Dense packed keys address the heads directly.

import { getBit } from '../vector/bitmap';
import { MatchCursor } from './matches';

@unmanaged
export class JoinTable {
  /** The first row of each chain, or 0. */
  heads: usize;
  /** Takes a mixed word to its slot. 0 stands for direct addressing. */
  shift: u32;
  /** For each row, its word. Direct addressing needs none. */
  words: usize;
  /** For each row, the next of its chain. */
  links: usize;
  /** Set once some chain has two rows. */
  hasLongChains: u32;
}

function headOf(heads: usize, shift: u64, word: u64): usize {
  return heads + ((<u32>select<u64>((word * 0x9e3779b97f4a7c15) >> shift, word, shift !== 0)) << 2);
}

export function hashesToWords(hashes: usize, count: u32, words: usize): void {
  for (let row: u32 = 0; row < count; row++) store<u64>(words + (row << 3), load<u32>(hashes + (row << 2)));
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
  let displaced: u32 = 0;
  for (let index = count - 1; <i32>index >= 0; index--) {
    if (!getBit(candidates, index)) continue;
    const row = first + index + 1;
    const word = load<u64>(words + (index << 3));
    const head = headOf(heads, shift, word);
    const next = isShared ? atomic.xchg<u32>(head, row) : load<u32>(head);
    if (!isShared) store<u32>(head, row);
    store<u32>(links + (row << 2), next);
    if (storedWords) store<u64>(storedWords + (row << 3), word);
    displaced |= next;
  }
  if (displaced) table.hasLongChains = 1;
}

/** Looks up each probe's chain. No load here depends on another, so their cache misses overlap. */
export function findChains(table: JoinTable, words: usize, candidates: usize, count: u32, chains: usize): void {
  const heads = table.heads;
  const shift = <u64>table.shift;
  for (let probe: u32 = 0; probe < count; probe++) {
    const keep = -(<i64>getBit(candidates, probe));
    const head = headOf(heads, shift, load<u64>(words + (probe << 3)) & keep);
    store<u32>(chains + (probe << 2), load<u32>(head) & <u32>keep);
  }
}

/** Where a chain is at most one row, and that row matches, there is nothing to branch on. */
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

/** As `nextMatches`, with build rows for refs. The chains are used up as matches are taken. */
export function nextChainMatches(
  cursor: MatchCursor,
  table: JoinTable,
  words: usize,
  chains: usize,
  capacity: u32,
  outerRows: usize,
  refs: usize,
): u32 {
  const storedWords = table.words;
  if (!storedWords && !table.hasLongChains) return takeHeads(cursor, chains, capacity, outerRows, refs);
  const links = table.links;
  const satisfied = cursor.satisfied;
  let count: u32 = 0;
  let outerRow = cursor.outerRow;
  for (const end = cursor.outerCount; outerRow < end; outerRow++) {
    if (satisfied && load<u8>(satisfied + outerRow) === 1) continue;
    const word = load<u64>(words + (outerRow << 3));
    const enough = count + cursor.maxMatchesPerRow;
    for (let row = load<u32>(chains + (outerRow << 2)); row && count < enough; row = load<u32>(links + (row << 2))) {
      if (count === capacity) {
        store<u32>(chains + (outerRow << 2), row);
        cursor.outerRow = outerRow;
        return count;
      }
      store<u32>(outerRows + (count << 2), outerRow);
      store<u64>(refs + (count << 3), row);
      count += <u32>(!storedWords || load<u64>(storedWords + (row << 3)) === word);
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
