// Sorted rows fall into partitions, and each partition into groups of peers: rows that agree in the ORDER BY.

import { compareAt } from '../aggregate/compare-values';
import { isValid } from '../vector/bitmap';
import { Physical, widthOf } from '../vector/physical';
import { StringView, stringsEqual } from '../vector/string-view';

/** What begins at a row. One byte each. */
export enum RowStart {
  Nothing,
  Peers,
  Partition,
}

/** Two ascending lists of 32-bit numbers. Each has one entry more than its count, for the end of the last. */
@unmanaged
export class Boundaries {
  /** The first row of each group of peers. */
  peers: usize;
  peerCount: u32;
  /** The first group of each partition. */
  partitions: usize;
  partitionCount: u32;
}

/** Where a row stands. Each end is the first position after. */
@unmanaged
export class RowPlace {
  row: u32;
  nextRow: u32;
  peersStart: u32;
  peersEnd: u32;
  partitionStart: u32;
  partitionEnd: u32;
  group: u32;
  firstGroup: u32;
  endGroup: u32;
}

export function placeAt(places: usize, index: u32): RowPlace {
  return changetype<RowPlace>(places + index * offsetof<RowPlace>());
}

export function entryAt(list: usize, index: u32): u32 {
  return load<u32>(list + (index << 2));
}

/** The ends of short partitions cannot be predicted, so this has no branch. */
function markIntegerChanges<T>(values: usize, last: T, count: u32, start: RowStart, starts: usize): void {
  let before = last;
  for (let row: u32 = 0; row < count; row++) {
    const value = load<T>(values + row * sizeof<T>());
    const marked = <u32>load<u8>(starts + row);
    store<u8>(starts + row, select<u32>(marked, <u32>(value !== before) * start, marked));
    before = value;
  }
}

function differ(physical: Physical, left: usize, right: usize): bool {
  if (physical === Physical.String) return !stringsEqual(changetype<StringView>(left), changetype<StringView>(right));
  return compareAt(physical, left, right) !== 0;
}

/** Marks the unmarked rows that differ from the row before. Before the first comes the one value of `last`. */
export function markRowStarts(
  physical: Physical,
  values: usize,
  validity: usize,
  last: usize,
  lastValidity: usize,
  count: u32,
  start: RowStart,
  starts: usize,
): void {
  if (!validity && isValid(lastValidity, 0) && (physical === Physical.I32 || physical === Physical.I64)) {
    if (physical === Physical.I32) markIntegerChanges<u32>(values, load<u32>(last), count, start, starts);
    else markIntegerChanges<u64>(values, load<u64>(last), count, start, starts);
    return;
  }
  const width = widthOf(physical);
  let before = last;
  let hadValue = isValid(lastValidity, 0);
  for (let row: u32 = 0; row < count; row++) {
    const hasValue = isValid(validity, row);
    const value = values + row * width;
    if (!load<u8>(starts + row) && (hasValue !== hadValue || (hasValue && differ(physical, value, before))))
      store<u8>(starts + row, start);
    before = value;
    hadValue = hasValue;
  }
}

/** The last row that begins a partition, or -1. */
export function lastPartitionStart(starts: usize, count: i32): i32 {
  let row = count - 1;
  while (row >= 0 && load<u8>(starts + row) !== <u8>RowStart.Partition) row--;
  return row;
}

/** Adds the rows from `first` on to the lists, which have room. */
export function extendBoundaries(lists: Boundaries, starts: usize, first: u32, count: u32): void {
  let peerCount = lists.peerCount;
  let partitionCount = lists.partitionCount;
  for (let row: u32 = 0; row < count; row++) {
    // An entry is always written, and the next overwrites it unless it is counted.
    const start = <RowStart>load<u8>(starts + row);
    store<u32>(lists.partitions + (partitionCount << 2), peerCount);
    store<u32>(lists.peers + (peerCount << 2), first + row);
    partitionCount += <u32>(start === RowStart.Partition);
    peerCount += <u32>(start !== RowStart.Nothing);
  }
  lists.peerCount = peerCount;
  lists.partitionCount = partitionCount;
  store<u32>(lists.partitions + (lists.partitionCount << 2), lists.peerCount);
  store<u32>(lists.peers + (lists.peerCount << 2), first + count);
}

function lastNotAbove(list: usize, count: u32, number: u32): u32 {
  let low: u32 = 0;
  for (let step: u32 = 1 << 30; step; step >>= 1) {
    if (low + step < count && entryAt(list, low + step) <= number) low += step;
  }
  return low;
}

export function placeRows(lists: Boundaries, first: u32, count: u32, places: usize): void {
  const peers = lists.peers;
  const partitions = lists.partitions;
  let group = lastNotAbove(peers, lists.peerCount, first);
  let partition = lastNotAbove(partitions, lists.partitionCount, group);
  for (let index: u32 = 0; index < count; index++) {
    const place = placeAt(places, index);
    place.row = first + index;
    place.nextRow = place.row + 1;
    group += <u32>(place.row === entryAt(peers, group + 1));
    partition += <u32>(group === entryAt(partitions, partition + 1));
    place.group = group;
    place.firstGroup = entryAt(partitions, partition);
    place.endGroup = entryAt(partitions, partition + 1);
    place.peersStart = entryAt(peers, group);
    place.peersEnd = entryAt(peers, group + 1);
    place.partitionStart = entryAt(peers, place.firstGroup);
    place.partitionEnd = entryAt(peers, place.endGroup);
  }
}
