// A group's state is how many scores it holds, and then the least scores so far, as a heap with the greatest on top.
// A score is the ordinal of a row's first sort key, so a row with a lower score surely sorts earlier.

import { stateOf } from '../aggregate/state';
import { isValid } from '../vector/bitmap';
import { ordinalAt } from '../vector/ordinal';
import { Physical } from '../vector/physical';

function scoreAt(state: usize, node: u32): i64 {
  return load<i64>(state + (node << 3));
}

/** Gives 1 or 0. */
function isBeaten(state: usize, limit: u32, score: i64): u32 {
  return <u32>(load<u32>(state) === limit) & <u32>(score > scoreAt(state, 1));
}

function addScore(state: usize, limit: u32, score: i64): void {
  const size = load<u32>(state);
  let node: u32 = 1;
  if (size < limit) {
    store<u32>(state, size + 1);
    for (node = size + 1; node > 1 && scoreAt(state, node >> 1) < score; node >>= 1) {
      store<i64>(state + (node << 3), scoreAt(state, node >> 1));
    }
  } else {
    for (let child: u32 = 2; child <= size; child = node << 1) {
      if (child < size && scoreAt(state, child + 1) > scoreAt(state, child)) child++;
      if (scoreAt(state, child) <= score) break;
      store<i64>(state + (node << 3), scoreAt(state, child));
      node = child;
    }
  }
  store<i64>(state + (node << 3), score);
}

export function scoreRows(
  physical: Physical,
  values: usize,
  validity: usize,
  descending: bool,
  nullsFirst: bool,
  count: u32,
  scores: usize,
): void {
  const nullScore = nullsFirst ? i64.MIN_VALUE : i64.MAX_VALUE;
  for (let row: u32 = 0; row < count; row++) {
    const ordinal = inline.always(ordinalAt(physical, values, row));
    store<i64>(scores + (row << 3), isValid(validity, row) ? (descending ? ~ordinal : ordinal) : nullScore);
  }
}

/** Lists the rows that fewer than `limit` of their group are known to beat, and returns how many. New rows are noted. */
export function selectTopRows(
  groups: usize,
  offset: usize,
  scores: usize,
  limit: u32,
  areNew: bool,
  count: u32,
  out: usize,
): u32 {
  // The first pass has no branch, so that its cache misses overlap.
  let listed: u32 = 0;
  for (let row: u32 = 0; row < count; row++) {
    store<u32>(out + (listed << 2), row);
    listed += 1 - isBeaten(stateOf(groups, offset, row), limit, load<i64>(scores + (row << 3)));
  }
  if (!areNew) return listed;
  let kept: u32 = 0;
  for (let index: u32 = 0; index < listed; index++) {
    const row = load<u32>(out + (index << 2));
    const state = stateOf(groups, offset, row);
    const score = load<i64>(scores + (row << 3));
    if (isBeaten(state, limit, score)) continue;
    addScore(state, limit, score);
    store<u32>(out + (kept++ << 2), row);
  }
  return kept;
}
