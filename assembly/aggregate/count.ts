// A column's values are counted as the rows less its NULLs, so a column without NULLs costs nothing.
// Those of a column that is mostly NULL are counted directly.

import { countBits, lowBits } from '../vector/bitmap';
import { stateOf } from './state';

export function addToCount(state: usize, amount: u64): void {
  store<u64>(state, load<u64>(state) + amount);
}

export function countRows(groups: usize, offset: usize, count: u32): void {
  if (!groups) addToCount(offset, count);
  else
    for (let group = groups, end = groups + (count << 2); group < end; group += 4)
      addToCount(load<usize>(group) + offset, 1);
}

/** Counts the rows that have a value or, without `areValid`, the NULLs. */
export function countByValidity(groups: usize, offset: usize, validity: usize, areValid: bool, count: u32): void {
  if (!groups) {
    const values = countBits(validity, count);
    addToCount(offset, areValid ? values : count - values);
    return;
  }
  const flip = areValid ? 0 : u64.MAX_VALUE;
  for (let first: u32 = 0; first < count; first += 64) {
    for (let rows = (load<u64>(validity + (first >> 3)) ^ flip) & lowBits(count - first); rows; rows &= rows - 1)
      addToCount(stateOf(groups, offset, first + <u32>ctz(rows)), 1);
  }
}

/**
 * Counts each row into its group, and lists the rows whose position in their group is from `start` up to `end`. Returns
 * how many it listed.
 */
export function selectInWindow(groups: usize, offset: usize, count: u32, start: f64, end: f64, out: usize): u32 {
  let listed: u32 = 0;
  for (let row: u32 = 0; row < count; row++) {
    const state = stateOf(groups, offset, row);
    const position = <f64>load<i64>(state);
    addToCount(state, 1);
    if (position >= start && position < end) store<u32>(out + (listed++ << 2), row);
  }
  return listed;
}

/**
 * Counts each row into its record, and gives it a score: the count so far, and below that, how early the record came.
 * `known` is how many records there were before these rows.
 */
export function tallyRows(records: usize, offset: usize, count: u32, known: u32, out: usize): void {
  let arrival = known;
  for (let row: u32 = 0; row < count; row++) {
    const state = stateOf(records, offset, row);
    const before = load<u64>(state);
    const score = (before ? before : <u64>~arrival++) + ((<u64>1) << 32);
    store<u64>(state, score);
    store<u64>(out + (row << 3), score);
  }
}

/** Writes each group's rows less its NULLs (`nullStates` may be 0), and a bitmap of the groups where that is not zero. */
export function readCounts(
  rowStates: usize,
  nullStates: usize,
  stride: u32,
  count: u32,
  out: usize,
  validity: usize,
): void {
  let state = rowStates;
  for (let row: u32 = 0; row < count; row++, state += stride) store<u64>(out + (row << 3), load<u64>(state));
  for (let row: u32 = 0; nullStates && row < count; row++)
    store<u64>(out + (row << 3), load<u64>(out + (row << 3)) - load<u64>(nullStates + row * stride));
  for (let first: u32 = 0; first < count; first += 64) {
    let zeros: u64 = 0;
    for (let row = first, end = min(count, first + 64); row < end; row += 2)
      zeros |= (<u64>i64x2.bitmask(i64x2.eq(v128.load(out + (row << 3)), i64x2.splat(0)))) << row;
    store<u64>(validity + (first >> 3), ~zeros);
  }
}
