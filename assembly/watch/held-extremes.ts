// A `min` or `max` holds its group's best few values, each with its number of rows. When the best goes, the next is at hand.

import { compareAt } from '../aggregate/compare-values';
import { wordOf } from '../aggregate/extreme';
import { stateOf } from '../aggregate/state';
import { copyBytes } from '../memory/bytes';
import { isValid } from '../vector/bitmap';
import { ordinalAt } from '../vector/ordinal';
import { Physical, widthOf } from '../vector/physical';
import { INLINE_STRING_BYTES, StringView } from '../vector/string-view';
import { Pool, takeFrom } from './pool';
import { signAt } from './signs';

/** In memory this is followed by the value, in 16 bytes. */
@unmanaged
class HeldValue {
  /** What `orderOf` gives for the value, inverted for a `max`, so that less is better. */
  rank: i64;
  rows: i64;
}

const ENTRY_BYTES: u32 = 32;

/** A ring of `HeldValue`s from the best to the worst. So a value that beats all the others moves none. */
@unmanaged
export class HeldExtremes {
  /** Once the state is partial, a value with a greater rank is of no interest. */
  worstRank: i64;
  ring: usize;
  /** A power of two, or 0. */
  capacity: u32;
  start: u32;
  count: u32;
  /**
   * This is 1 once a value has been let go. Nothing is then known of the values that are worse than the last one held.
   */
  isPartial: u32;
}

function entryAt(state: HeldExtremes, position: u32): HeldValue {
  return changetype<HeldValue>(state.ring + ((state.start + position) & (state.capacity - 1)) * ENTRY_BYTES);
}

function valueIn(entry: HeldValue): usize {
  return changetype<usize>(entry) + offsetof<HeldValue>();
}

function copyEntry(target: usize, source: HeldValue): void {
  v128.store(target, v128.load(changetype<usize>(source)));
  v128.store(target, v128.load(changetype<usize>(source), 16), 16);
}

function copyValue(width: u32, target: usize, source: usize): void {
  if (width === 4) store<u32>(target, load<u32>(source));
  else if (width === 8) store<u64>(target, load<u64>(source));
  else v128.store(target, v128.load(source));
}

/** As in a query's own `min`, equal values that are spelt differently are told apart: -0.0 is less than 0.0. */
function orderOf(physical: Physical, values: usize, row: u32): i64 {
  if (physical === Physical.F64) return inline.always(wordOf<f64>(values, row));
  return inline.always(ordinalAt(physical, values, row));
}

/** Negative if the value is better than the entry's. */
function compareWith(entry: HeldValue, physical: Physical, value: usize, rank: i64, isMin: bool): i32 {
  if (rank !== entry.rank) return rank < entry.rank ? -1 : 1;
  const order = compareAt(physical === Physical.Interval ? Physical.I128 : physical, value, valueIn(entry));
  return isMin ? order : -order;
}

function grow(pool: Pool, state: HeldExtremes): bool {
  const capacity = max<u32>(1, state.capacity << 1);
  const ring = takeFrom(pool, capacity * ENTRY_BYTES);
  if (!ring) return false;
  for (let position: u32 = 0; position < state.count; position++)
    copyEntry(ring + position * ENTRY_BYTES, entryAt(state, position));
  state.ring = ring;
  state.capacity = capacity;
  state.start = 0;
  return true;
}

/** The room that a value takes outside its entry. */
function roomOf(physical: Physical, value: usize): u32 {
  const length = physical === Physical.String ? changetype<StringView>(value).length : 0;
  return length > INLINE_STRING_BYTES ? (length + 15) & ~15 : 0;
}

/** In a full ring the worst entry makes way. Gives the new entry or, if the pool has no room, nothing. */
function insert(
  pool: Pool,
  state: HeldExtremes,
  position: u32,
  depth: u32,
  physical: Physical,
  value: usize,
): HeldValue | null {
  const isFull = state.count === depth;
  if (!isFull && state.count === state.capacity && !grow(pool, state)) return null;
  const room = roomOf(physical, value);
  let bytes: usize = 0;
  if (room) {
    const worst = valueIn(entryAt(state, depth - 1));
    bytes = isFull && roomOf(physical, worst) >= room ? changetype<StringView>(worst).pointer : takeFrom(pool, room);
    if (!bytes) return null;
  }
  if (isFull) state.isPartial = 1;
  else state.count++;
  state.start--;
  for (let index: u32 = 0; index < position; index++)
    inline.always(copyEntry(changetype<usize>(entryAt(state, index)), entryAt(state, index + 1)));
  const entry = entryAt(state, position);
  inline.always(copyValue(widthOf(physical), valueIn(entry), value));
  if (!room) return entry;
  const view = changetype<StringView>(valueIn(entry));
  copyBytes(bytes, view.pointer, view.length);
  view.pointer = bytes;
  return entry;
}

function remove(state: HeldExtremes, position: u32): void {
  for (let index = position; index > 0; index--)
    copyEntry(changetype<usize>(entryAt(state, index)), entryAt(state, index - 1));
  state.start++;
  state.count--;
}

/** Returns false if the pool has no room. */
function hold(
  pool: Pool,
  state: HeldExtremes,
  depth: u32,
  isMin: bool,
  physical: Physical,
  value: usize,
  rank: i64,
  sign: i64,
): bool {
  let position: u32 = 0;
  let order = 1;
  for (; position < state.count; position++) {
    order = inline.always(compareWith(inline.always(entryAt(state, position)), physical, value, rank, isMin));
    if (order <= 0) break;
  }
  if (order === 0) {
    const entry = entryAt(state, position);
    entry.rows += sign;
    if (!entry.rows) remove(state, position);
  } else if (order > 0 && (state.isPartial || state.count === depth)) {
    state.isPartial = 1;
  } else {
    const entry = insert(pool, state, position, depth, physical, value);
    if (!entry) return false;
    entry.rank = rank;
    entry.rows = sign;
  }
  if (state.count) state.worstRank = entryAt(state, state.count - 1).rank;
  return true;
}

/**
 * Each state holds at most `depth` values, which is a power of two. It starts after `first` rows, and returns how many it
 * has been through: all, unless the pool had no room.
 */
export function holdExtremes(
  pool: Pool,
  groups: usize,
  offset: usize,
  depth: u32,
  isMin: bool,
  physical: Physical,
  values: usize,
  validity: usize,
  signs: usize,
  first: u32,
  count: u32,
): u32 {
  const flip: i64 = isMin ? 0 : -1;
  const width = widthOf(physical);
  // Rows that keep getting better, as times do for a `max`, would each be taken in. From their end, few are.
  const isBackward = !signs && (orderOf(physical, values, count - 1) ^ flip) < (orderOf(physical, values, 0) ^ flip);
  for (let done = first; done < count; done++) {
    const row = isBackward ? count - 1 - done : done;
    const state = changetype<HeldExtremes>(inline.always(stateOf(groups, offset, row)));
    const rank = inline.always(orderOf(physical, values, row)) ^ flip;
    if ((rank > state.worstRank && state.isPartial) || !isValid(validity, row)) continue;
    if (!hold(pool, state, depth, isMin, physical, values + row * width, rank, signAt(signs, row))) return done;
  }
  return count;
}

/** The first of the listed groups that has lost every value that it held, and has others that it did not, or -1. */
export function findRunOut(groups: usize, offset: usize, count: u32): i32 {
  for (let row: u32 = 0; row < count; row++) {
    const state = changetype<HeldExtremes>(stateOf(groups, offset, row));
    if (state.isPartial && !state.count) return row;
  }
  return -1;
}

/** Writes each state's best value to `out`, which is zeroed. Long strings stay where they are. */
export function readHeldExtremes(states: usize, stride: u32, count: u32, width: u32, out: usize): void {
  for (let row: u32 = 0; row < count; row++) {
    const state = changetype<HeldExtremes>(states + row * stride);
    if (state.count) copyValue(width, out + row * width, valueIn(entryAt(state, 0)));
  }
}
