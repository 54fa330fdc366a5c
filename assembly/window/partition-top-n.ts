// A group's state is its `limit` highest scores so far, as a heap with the lowest on top. It starts full of zeros.
// A score is an unsigned number made from a row's first sort key, so that a row with a higher score surely sorts earlier.

import { stateOf } from '../aggregate/state';
import { isValid } from '../vector/bitmap';
import { ordinalAt } from '../vector/ordinal';
import { Physical } from '../vector/physical';

/** Whether the score is beaten, as 1 or 0. */
function isBeaten(state: usize, score: u64): u32 {
  return <u32>(score < load<u64>(state));
}

/** Drops the lowest score for this one. It always goes down to a leaf, so that no branch depends on the scores. */
function addScore(state: usize, limit: u32, score: u64): void {
  let node: u32 = 0;
  let sinking = score;
  for (let left: u32 = 1; left < limit; left = (node << 1) + 1) {
    const right = min(left + 1, limit - 1);
    const child = left + <u32>(load<u64>(state + (right << 3)) < load<u64>(state + (left << 3)));
    const lowest = load<u64>(state + (child << 3));
    const exchange = (lowest ^ sinking) & (0 - <u64>(lowest < sinking));
    store<u64>(state + (node << 3), sinking ^ exchange);
    sinking = lowest ^ exchange;
    node = child;
  }
  store<u64>(state + (node << 3), sinking);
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
  const nullScore: i64 = nullsFirst ? -1 : 0;
  const flip = descending ? i64.MIN_VALUE : i64.MAX_VALUE;
  for (let row: u32 = 0; row < count; row++) {
    const ordinal = inline.always(ordinalAt(physical, values, row));
    store<i64>(scores + (row << 3), isValid(validity, row) ? ordinal ^ flip : nullScore);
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
    listed += 1 - isBeaten(stateOf(groups, offset, row), load<u64>(scores + (row << 3)));
  }
  if (!areNew) return listed;
  let kept: u32 = 0;
  for (let index: u32 = 0; index < listed; index++) {
    const row = load<u32>(out + (index << 2));
    const state = stateOf(groups, offset, row);
    const score = load<u64>(scores + (row << 3));
    if (isBeaten(state, score)) continue;
    inline.always(addScore(state, limit, score));
    store<u32>(out + (kept++ << 2), row);
  }
  return kept;
}
