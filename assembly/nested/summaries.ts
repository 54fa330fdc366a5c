// States that sum a group's values up in a heap or in a hash table. Either is the last block of a `ValueList`, so two
// states merge as lists do, and whoever reads one must combine its blocks.
// The kernels start at row `first`, and return the row at which their room ran out, or else `count`.

import { compareAt } from '../aggregate/compare-values';
import { stateOf } from '../aggregate/state';
import { ListBlock, link, ValueList } from '../aggregate/value-list';
import { clearBytes, copyBytes } from '../memory/bytes';
import { isValid } from '../vector/bitmap';
import { Physical, widthOf } from '../vector/physical';
import { INLINE_STRING_BYTES, StringView } from '../vector/string-view';
import { copyValue } from './lists';

/** Memory for blocks and strings. */
@unmanaged
export class SummaryRoom {
  /** What the row needs at which a kernel stopped. */
  wanted: f64;
  next: usize;
  bytes: u32;
}

/** An entry is a key of up to 16 bytes, and then a value or a `Tally`. */
export const SUMMARY_ENTRY_BYTES: u32 = 32;
export const SUMMARY_KEY_BYTES: u32 = 16;
export const MAX_BEST_ENTRIES: u32 = 999999;
const FIRST_CAPACITY: u32 = 4;

@unmanaged
export class Tally {
  count: u64;
  hash: u32;
  /** This is a BOOLEAN. */
  isUsed: u32;
}

function hasRoom(room: SummaryRoom, capacity: u32, stringBytes: u32): bool {
  room.wanted = <f64>capacity * SUMMARY_ENTRY_BYTES + (capacity ? offsetof<ListBlock>() : 0) + stringBytes;
  return room.wanted <= room.bytes;
}

function take(room: SummaryRoom, bytes: u32): usize {
  room.bytes -= bytes;
  room.next += bytes;
  return room.next - bytes;
}

function entriesOf(list: ValueList): usize {
  return changetype<usize>(list.last) + offsetof<ListBlock>();
}

function sizeOf(list: ValueList): u32 {
  return list.last ? changetype<ListBlock>(list.last).bytes / SUMMARY_ENTRY_BYTES : 0;
}

function resize(list: ValueList, size: u32): void {
  list.count += <i64>size - sizeOf(list);
  changetype<ListBlock>(list.last).bytes = size * SUMMARY_ENTRY_BYTES;
}

/** Gives the list a new last block, of zeros. The one before stays readable, but counts as empty. */
function replaceBlock(list: ValueList, capacity: u32, free: u32, room: SummaryRoom): void {
  const bytes = <u32>offsetof<ListBlock>() + capacity * SUMMARY_ENTRY_BYTES;
  const block = changetype<ListBlock>(take(room, bytes));
  clearBytes(changetype<usize>(block), bytes);
  if (list.last) resize(list, 0);
  link(list, block, block, free);
}

/** The room of a long string is rounded up, so that the next in its place can often have it. */
function roomFor(physical: Physical, value: usize): u32 {
  const length = physical === Physical.String ? changetype<StringView>(value).length : 0;
  return length > INLINE_STRING_BYTES ? (length + 15) & ~15 : 0;
}

/** `target` holds zeros, or an earlier value. */
function keep(physical: Physical, target: usize, value: usize, room: SummaryRoom): void {
  const view = changetype<StringView>(target);
  const bytes = roomFor(physical, value);
  const place = bytes > roomFor(physical, target) ? take(room, bytes) : view.pointer;
  copyValue(widthOf(physical), target, value);
  if (!bytes) return;
  copyBytes(place, view.pointer, view.length);
  view.pointer = place;
}

function swap(left: usize, right: usize): void {
  for (let at: u32 = 0; at < SUMMARY_ENTRY_BYTES; at += 16) {
    const lanes = v128.load(left + at);
    v128.store(left + at, v128.load(right + at));
    v128.store(right + at, lanes);
  }
}

/** Restores a heap, whose top is the worst, after the entry at `changed` got another key. */
function sift(physical: Physical, sign: i32, entries: usize, size: u32, changed: u32): void {
  for (let at = changed; ; ) {
    // Only a new last entry can rise, and only a new top can sink.
    let other = changed ? (at - 1) >> 1 : 2 * at + 1;
    if (other >= size) return;
    const first = entries + other * SUMMARY_ENTRY_BYTES;
    if (!changed && other + 1 < size && compareAt(physical, first + SUMMARY_ENTRY_BYTES, first) * sign > 0) other++;
    const parent = entries + min(at, other) * SUMMARY_ENTRY_BYTES;
    const child = entries + max(at, other) * SUMMARY_ENTRY_BYTES;
    if (compareAt(physical, child, parent) * sign <= 0) return;
    swap(parent, child);
    at = other;
  }
}

/** Keeps for each group the values of the least keys or, if `sign` is -1, of the greatest. A BIGINT says how many. */
export function keepBestEntries(
  groups: usize,
  offset: usize,
  keyPhysical: Physical,
  keys: usize,
  physical: Physical,
  values: usize,
  validity: usize,
  sign: i32,
  limits: usize,
  room: SummaryRoom,
  first: u32,
  count: u32,
): u32 {
  for (let row = first; row < count; row++) {
    if (!isValid(validity, row)) continue;
    const list = changetype<ValueList>(stateOf(groups, offset, row));
    const key = keys + row * widthOf(keyPhysical);
    const size = inline.always(sizeOf(list));
    const limit = min(max(load<u32>(limits + (row << 3)), 1), MAX_BEST_ENTRIES);
    const isFull = size >= limit;
    if (isFull && compareAt(keyPhysical, key, entriesOf(list)) * sign >= 0) continue;
    const value = values + row * widthOf(physical);
    const capacity = isFull || list.free ? 0 : min(max(size * 2, FIRST_CAPACITY), limit);
    if (!hasRoom(room, capacity, roomFor(keyPhysical, key) + roomFor(physical, value))) return row;
    if (capacity) {
      const old = entriesOf(list);
      replaceBlock(list, capacity, capacity - size, room);
      copyBytes(entriesOf(list), old, size * SUMMARY_ENTRY_BYTES);
    }
    if (!isFull) {
      resize(list, size + 1);
      list.free--;
    }
    const changed = isFull ? 0 : size;
    const entry = entriesOf(list) + changed * SUMMARY_ENTRY_BYTES;
    keep(keyPhysical, entry, key, room);
    keep(physical, entry + SUMMARY_KEY_BYTES, value, room);
    sift(keyPhysical, sign, entriesOf(list), sizeOf(list), changed);
  }
  return count;
}

function tallyOf(entry: usize): Tally {
  return changetype<Tally>(entry + SUMMARY_KEY_BYTES);
}

/** The entry of the value, or else the free one where it belongs. */
function findEntry(list: ValueList, physical: Physical, value: usize, hash: u32): usize {
  const mask = inline.always(sizeOf(list)) - 1;
  let entry: usize = 0;
  for (let slot = hash; ; slot++) {
    entry = entriesOf(list) + (slot & mask) * SUMMARY_ENTRY_BYTES;
    if (!tallyOf(entry).isUsed || (tallyOf(entry).hash === hash && !compareAt(physical, entry, value))) break;
  }
  return entry;
}

/** Counts how often each group has each value, in a table that is at most three quarters full. */
export function tallyValues(
  groups: usize,
  offset: usize,
  physical: Physical,
  values: usize,
  validity: usize,
  hashes: usize,
  room: SummaryRoom,
  first: u32,
  count: u32,
): u32 {
  for (let row = first; row < count; row++) {
    if (!isValid(validity, row)) continue;
    const list = changetype<ValueList>(stateOf(groups, offset, row));
    const value = values + row * widthOf(physical);
    const hash = load<u32>(hashes + (row << 2));
    let entry = list.last ? findEntry(list, physical, value, hash) : 0;
    if (!entry || !tallyOf(entry).isUsed) {
      const size = sizeOf(list);
      const capacity = list.free ? 0 : max(size * 2, FIRST_CAPACITY);
      if (!hasRoom(room, capacity, roomFor(physical, value))) return row;
      if (capacity) {
        let old = entriesOf(list);
        replaceBlock(list, capacity, ((capacity - size) >> 2) * 3, room);
        resize(list, capacity);
        for (let left = size; left; left--, old += SUMMARY_ENTRY_BYTES)
          if (tallyOf(old).isUsed)
            copyBytes(findEntry(list, physical, old, tallyOf(old).hash), old, SUMMARY_ENTRY_BYTES);
        entry = findEntry(list, physical, value, hash);
      }
      keep(physical, entry, value, room);
      tallyOf(entry).hash = hash;
      tallyOf(entry).isUsed = 1;
      list.free--;
    }
    tallyOf(entry).count++;
  }
  return count;
}
