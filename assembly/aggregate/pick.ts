// A pick is the value of the row whose key comes first: `arg_min`, `first` and their kin.

import { copyBytes } from '../memory/bytes';
import { isValid } from '../vector/bitmap';
import { Physical, widthOf } from '../vector/physical';
import { compareAt } from './compare-values';
import { ExtremeString, reserveString } from './extreme-string';
import { stateOf } from './state';

/** Two `ExtremeString`s follow, which hold values of any type: the key, then the value. */
@unmanaged
export class Pick {
  /** One more than the morsel that the row came from, or 0 without a row. */
  origin: u64;
  /** While a chunk is being added, this is the group's best row of that chunk so far, plus one. */
  leader: u32;
  /** The key's `Physical`, and the flags below. It is kept here for merging. */
  rule: u32;
}

export const PICK_DESCENDING: u32 = 1 << 4;
export const PICK_NULLS_FIRST: u32 = 1 << 5;
/** Among rows with equal keys, the latest wins. */
export const PICK_LATEST: u32 = 1 << 6;

function keyOf(pick: Pick): ExtremeString {
  return changetype<ExtremeString>(changetype<usize>(pick) + offsetof<Pick>());
}

/** Negative if the key comes before the pick's, and 0 for a tie. */
function orderOf(rule: u32, key: usize, hasValue: bool, pick: Pick): i32 {
  const held = keyOf(pick);
  if (!hasValue || !held.hasValue) return (<i32>held.hasValue - <i32>hasValue) * (rule & PICK_NULLS_FIRST ? -1 : 1);
  const order = inline.always(compareAt(rule & (PICK_DESCENDING - 1), key, changetype<usize>(held)));
  return rule & PICK_DESCENDING ? -order : order;
}

/** Lists the rows whose numbers, none of which is NULL, may come before the key that their state holds now. */
function listChallengers<T>(
  groups: usize,
  offset: usize,
  isDescending: bool,
  keys: usize,
  count: u32,
  rows: usize,
): u32 {
  let listed: u32 = 0;
  for (let row: u32 = 0; row < count; row++) {
    const state = keyOf(changetype<Pick>(stateOf(groups, offset, row)));
    const key = load<T>(keys + row * sizeof<T>());
    const held = load<T>(changetype<usize>(state));
    // No comparison with a NaN is true, so those rows are listed.
    if ((isDescending ? key <= held : key >= held) && state.hasValue) continue;
    store<u32>(rows + (listed++ << 2), row);
  }
  return listed;
}

/**
 * Lists the states that an `eligible` row takes, and those rows, and returns how many. The caller must then hold the
 * rows' keys and values there.
 */
export function challengePicks(
  groups: usize,
  offset: usize,
  rule: u32,
  keys: usize,
  validity: usize,
  eligible: usize,
  count: u32,
  morsel: u32,
  rows: usize,
  states: usize,
): u32 {
  const physical = rule & (PICK_DESCENDING - 1);
  const width = widthOf(physical);
  const bar = <i32>((rule & PICK_LATEST) !== 0);
  // Most rows lose, and a much shorter loop can tell.
  const isListed = width <= 8 && !validity && !bar;
  const isDescending = (rule & PICK_DESCENDING) !== 0;
  let challengers = count;
  if (isListed) {
    if (physical === Physical.I32) challengers = listChallengers<i32>(groups, offset, isDescending, keys, count, rows);
    else if (physical === Physical.I64)
      challengers = listChallengers<i64>(groups, offset, isDescending, keys, count, rows);
    else challengers = listChallengers<f64>(groups, offset, isDescending, keys, count, rows);
  }
  let taken: u32 = 0;
  for (let index: u32 = 0; index < challengers; index++) {
    const row = isListed ? load<u32>(rows + (index << 2)) : index;
    if (!isValid(eligible, row)) continue;
    const pick = changetype<Pick>(stateOf(groups, offset, row));
    const key = keys + row * width;
    const hasValue = isValid(validity, row);
    if (pick.origin && inline.always(orderOf(rule, key, hasValue, pick)) >= bar) continue;
    if (!pick.leader) store<Pick>(states + (taken++ << 2), pick);
    pick.origin = <u64>morsel + 1;
    pick.leader = row + 1;
    pick.rule = rule;
    v128.store(changetype<usize>(keyOf(pick)), v128.load(key));
    keyOf(pick).hasValue = hasValue;
  }
  for (let index: u32 = 0; index < taken; index++) {
    const pick = load<Pick>(states + (index << 2));
    store<u32>(rows + (index << 2), pick.leader - 1);
    pick.leader = 0;
  }
  return taken;
}

/** Puts a value at `offset` in each of the states. Returns the bytes that `keepExtremeStrings` will need. */
export function holdValues(
  states: usize,
  offset: usize,
  physical: Physical,
  values: usize,
  validity: usize,
  count: u32,
): f64 {
  let bytes: u64 = 0;
  for (let row: u32 = 0; row < count; row++) {
    const held = changetype<ExtremeString>(stateOf(states, offset, row));
    v128.store(changetype<usize>(held), v128.load(values + row * widthOf(physical)));
    held.hasValue = isValid(validity, row);
    if (physical === Physical.String) bytes += reserveString(held);
  }
  return <f64>bytes;
}

/** Within one morsel, the other state's rows count as the later ones. */
export function mergePick(pick: Pick, other: Pick): void {
  if (!other.origin) return;
  const key = keyOf(other);
  const order = pick.origin ? orderOf(other.rule, changetype<usize>(key), key.hasValue !== 0, pick) : -1;
  const winsTie = other.origin >= pick.origin === ((other.rule & PICK_LATEST) !== 0);
  if (order < 0 || (order === 0 && winsTie))
    copyBytes(changetype<usize>(pick), changetype<usize>(other), offsetof<Pick>() + 2 * offsetof<ExtremeString>());
}
