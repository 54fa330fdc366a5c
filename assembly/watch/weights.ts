// A kept record stands for rows that are equal, or in one group. A list of records gives the order in which they are read.

import { stateOf } from '../aggregate/state';
import { signAt } from './signs';

@unmanaged
export class Weight {
  /** The sum of the signs of its rows. It can be negative while a change is only partly applied. */
  rows: i64;
  /** How often the record is in the list. */
  listed: i64;
}

function weightOf(records: usize, offset: usize, row: u32): Weight {
  return changetype<Weight>(stateOf(records, offset, row));
}

/** Adds each row's sign to a count, and writes the sign of the record itself: whether it thereby came or went. */
export function weighRows(records: usize, offset: usize, signs: usize, count: u32, recordSigns: usize): void {
  for (let row: u32 = 0; row < count; row++) {
    const state = stateOf(records, offset, row);
    const before = load<i64>(state);
    const after = before + signAt(signs, row);
    store<i64>(state, after);
    store<i32>(recordSigns + (row << 2), <i32>(after > 0) - <i32>(before > 0));
  }
}

/**
 * Adds each row's sign to its record's weight, and appends the records of the rows that come to `list`. A group is listed
 * only once. Returns how many it appended.
 */
export function listArrivals(records: usize, offset: usize, signs: usize, count: u32, isGroup: bool, list: usize): u32 {
  let appended: u32 = 0;
  for (let row: u32 = 0; row < count; row++) {
    const record = load<usize>(records + (row << 2));
    const weight = changetype<Weight>(record + offset);
    const sign = signAt(signs, row);
    weight.rows += sign;
    if (sign <= 0 || (isGroup && weight.listed)) continue;
    weight.listed++;
    store<usize>(list + (appended++ << 2), record);
  }
  return appended;
}

/** Appends neighbouring groups to `list`, none of which is in it yet. */
export function listGroups(first: usize, stride: u32, count: u32, offset: usize, list: usize): void {
  for (let index: u32 = 0; index < count; index++) {
    changetype<Weight>(first + index * stride + offset).listed = 1;
    store<usize>(list + (index << 2), first + index * stride);
  }
}

function keepEntries(list: usize, offset: usize, start: u32, end: u32, target: u32): u32 {
  let kept = target;
  for (let index = start; index < end; index++) {
    const weight = weightOf(list, offset, index);
    if (weight.listed > weight.rows) weight.listed--;
    else store<usize>(list + (kept++ << 2), load<usize>(list + (index << 2)));
  }
  return kept;
}

/**
 * Drops the entries that their records have no rows for, and returns how many are left. Those from `firstNew` on are
 * dropped first, so that a row which went and came again keeps its place. Then the oldest go.
 */
export function dropLeavers(list: usize, offset: usize, firstNew: u32, count: u32): u32 {
  const newCount = keepEntries(list, offset, firstNew, count, firstNew) - firstNew;
  const oldCount = keepEntries(list, offset, 0, firstNew, 0);
  memory.copy(list + (oldCount << 2), list + (firstNew << 2), newCount << 2);
  return oldCount + newCount;
}
