// Turns the ranges that probes found into pairs of outer row and inner row ref, in the order of the outer rows.

import { isDeleted } from '../storage/deletes';
import { rowRef } from '../storage/layout';
import { IndexRun } from './index-run';

/** The positions in an index that one lookup has found: from `start` to before `end`. */
@unmanaged
export class IndexRange {
  start: u32;
  end: u32;
}

/** What a batch of probes found in one rowset. */
@unmanaged
export class ProbedRun {
  rowset: usize;
  deletes: usize;
  /** This has the meaning of `IndexRun.rows`. */
  rows: usize;
  /** A start and an end for each outer row. They are used up as matches are taken. */
  ranges: usize;
}

@unmanaged
export class MatchCursor {
  runs: usize;
  runCount: u32;
  outerCount: u32;
  /** The outer rows before this one have given all their matches. */
  outerRow: u32;
  /** A byte for each outer row, 1 when it needs no more matches; or 0. */
  satisfied: usize;
  /** The most matches that one outer row gives in one call. */
  maxMatchesPerRow: u32;
  /** This is set once the limit has kept a match back. Another pass over the outer rows would give that match. */
  hasLeftMatches: u32;
}

/** Takes outer rows for as long as each has at most one match, with no branch to guess. Returns how many pairs that gave. */
function takeSoleMatches(cursor: MatchCursor, run: ProbedRun, capacity: u32, outerRows: usize, refs: usize): u32 {
  const ranges = run.ranges;
  const firstRef = rowRef(run.rowset, 0);
  let count: u32 = 0;
  let outerRow = cursor.outerRow;
  for (const end = min(cursor.outerCount, outerRow + capacity); outerRow < end; outerRow++) {
    const range = changetype<IndexRange>(ranges + (outerRow << 3));
    const start = range.start;
    const length = range.end - start;
    if (length > 1) break;
    range.start = start + length;
    store<u32>(outerRows + (count << 2), outerRow);
    store<u64>(refs + (count << 3), firstRef + start);
    count += length;
  }
  cursor.outerRow = outerRow;
  return count;
}

/** Writes eight pairs at a time, whose excess the next outer row overwrites, for as long as they fit after `count` others. */
function takeRuns(cursor: MatchCursor, run: ProbedRun, count: u32, capacity: u32, outerRows: usize, refs: usize): u32 {
  const ranges = run.ranges;
  const firstRefs = i64x2.add(i64x2.splat(rowRef(run.rowset, 0)), i64x2(0, 1));
  let outerRow = cursor.outerRow;
  for (const end = cursor.outerCount; outerRow < end; outerRow++) {
    const range = changetype<IndexRange>(ranges + (outerRow << 3));
    const next = count + range.end - range.start;
    if (next + 8 > capacity) break;
    let pair = i64x2.add(firstRefs, i64x2.splat(range.start));
    range.start = range.end;
    do {
      v128.store(outerRows + (count << 2), i32x4.splat(outerRow));
      v128.store(outerRows + (count << 2), i32x4.splat(outerRow), 16);
      v128.store(refs + (count << 3), pair);
      v128.store(refs + (count << 3), i64x2.add(pair, i64x2.splat(2)), 16);
      v128.store(refs + (count << 3), i64x2.add(pair, i64x2.splat(4)), 32);
      v128.store(refs + (count << 3), i64x2.add(pair, i64x2.splat(6)), 48);
      pair = i64x2.add(pair, i64x2.splat(8));
      count += 8;
    } while (count < next);
    count = next;
  }
  cursor.outerRow = outerRow;
  return count;
}

/** Returns how many pairs it wrote. It can stop inside one outer row's matches, and go on from there. */
export function nextMatches(cursor: MatchCursor, capacity: u32, outerRows: usize, refs: usize): u32 {
  const runsEnd = cursor.runs + cursor.runCount * offsetof<ProbedRun>();
  const first = changetype<ProbedRun>(cursor.runs);
  const isPlain = cursor.runCount === 1 && !first.rows && !first.deletes && !cursor.satisfied;
  let count: u32 = isPlain ? takeSoleMatches(cursor, first, capacity, outerRows, refs) : 0;
  if (isPlain && cursor.maxMatchesPerRow >= capacity) count = takeRuns(cursor, first, count, capacity, outerRows, refs);
  let outerRow = cursor.outerRow;
  for (; outerRow < cursor.outerCount; outerRow++) {
    if (cursor.satisfied && load<u8>(cursor.satisfied + outerRow) === 1) continue;
    const enough = count + cursor.maxMatchesPerRow;
    for (let address = cursor.runs; address < runsEnd; address += offsetof<ProbedRun>()) {
      const run = changetype<ProbedRun>(address);
      const rows = run.rows;
      const deletes = run.deletes;
      const firstRef = rowRef(run.rowset, 0);
      const range = run.ranges + (outerRow << 3);
      const end = changetype<IndexRange>(range).end;
      let position = changetype<IndexRange>(range).start;
      for (; position < end && count < enough; position++) {
        if (count === capacity) {
          store<u32>(range, position);
          cursor.outerRow = outerRow;
          return count;
        }
        const row = rows ? load<u32>(rows + (position << 2)) : position;
        if (deletes && inline.always(isDeleted(deletes, row))) continue;
        store<u32>(outerRows + (count << 2), outerRow);
        store<u64>(refs + (count++ << 3), firstRef + row);
      }
      store<u32>(range, position);
      if (position < end) cursor.hasLeftMatches = 1;
    }
  }
  cursor.outerRow = outerRow;
  return count;
}

/** Writes the refs of the first `capacity` live rows in the ranges of an index, and returns how many there were. */
export function listMatches(
  index: IndexRun,
  ranges: usize,
  count: u32,
  rowset: usize,
  deletes: usize,
  capacity: u32,
  refs: usize,
): u32 {
  const rows = index.rows;
  let found: u32 = 0;
  for (let range = ranges; range < ranges + (count << 3); range += 8) {
    const end = changetype<IndexRange>(range).end;
    for (let position = changetype<IndexRange>(range).start; position < end && found < capacity; position++) {
      const row = rows ? load<u32>(rows + (position << 2)) : position;
      if (!inline.always(isDeleted(deletes, row))) store<u64>(refs + (found++ << 3), rowRef(rowset, row));
    }
  }
  return found;
}

/** The number of positions in the ranges. */
export function rangesLength(ranges: usize, count: u32): f64 {
  let total: u64 = 0;
  for (let range = ranges; range < ranges + (count << 3); range += 8)
    total += changetype<IndexRange>(range).end - changetype<IndexRange>(range).start;
  return <f64>total;
}

/** Shrinks each range to its last position. */
export function keepLastPositions(ranges: usize, count: u32): void {
  for (let range = ranges; range < ranges + (count << 3); range += 8) {
    if (changetype<IndexRange>(range).start < changetype<IndexRange>(range).end)
      store<u32>(range, changetype<IndexRange>(range).end - 1);
  }
}
