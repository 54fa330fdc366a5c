// A group's values, in the order of their arrival, for the aggregates that need them all.
// An element is 16 bytes as vectors hold them, or else an 8-byte integer in the order of the values. A wider one
// is a record, which is copied as it is.

import { copyBytes } from '../memory/bytes';
import { isValid } from '../vector/bitmap';
import { Physical } from '../vector/physical';
import { wordOf } from './extreme';
import { stateOf } from './state';

/** In memory this header is followed by the block's elements. */
@unmanaged
export class ListBlock {
  next: ListBlock | null;
  bytes: u32;
}

@unmanaged
export class ValueList {
  count: u64;
  first: ListBlock | null;
  last: ListBlock | null;
  /** How many more elements the last block can take. */
  free: u32;
  /** The rows of this chunk that wait for a new block. */
  waiting: u32;
}

/** Lists double up to this many spare elements. A block is then a short step to copy, and little is wasted. */
const MAX_SPARE: u32 = 2048;

function spareOf(list: ValueList): u32 {
  return <u32>min<u64>(list.count, MAX_SPARE);
}

export function storeElement(element: usize, physical: Physical, values: usize, row: u32): void {
  if (physical === Physical.F64) store<u64>(element, inline.always(wordOf<f64>(values, row)));
  else if (physical === Physical.I64) store<u64>(element, wordOf<i64>(values, row));
  else if (physical === Physical.I32) store<u64>(element, wordOf<i32>(values, row));
  else v128.store(element, v128.load(values + (row << 4)));
}

function append(list: ValueList, physical: Physical, width: u32, values: usize, row: u32): void {
  const block = changetype<ListBlock>(list.last);
  const element = changetype<usize>(block) + offsetof<ListBlock>() + block.bytes;
  if (width > 16) copyBytes(element, values + row * width, width);
  else inline.always(storeElement(element, physical, values, row));
  block.bytes += width;
  list.count++;
  list.free--;
}

export function link(list: ValueList, first: ListBlock | null, last: ListBlock | null, free: u32): void {
  if (list.last) changetype<ListBlock>(list.last).next = first;
  else list.first = first;
  list.last = last;
  list.free = free;
}

/**
 * Appends the values for which there is room. Lists the other rows in `waiting`, which ends with -1, and returns the
 * bytes that `growLists` needs for them.
 */
export function appendToLists(
  groups: usize,
  offset: usize,
  physical: Physical,
  width: u32,
  values: usize,
  validity: usize,
  count: u32,
  waiting: usize,
): u32 {
  let bytes: u32 = 0;
  let next = waiting;
  for (let row: u32 = 0; row < count; row++) {
    if (!isValid(validity, row)) continue;
    const list = changetype<ValueList>(stateOf(groups, offset, row));
    if (list.free) {
      inline.always(append(list, physical, width, values, row));
      continue;
    }
    bytes += list.waiting++ ? width : <u32>offsetof<ListBlock>() + (spareOf(list) + 1) * width;
    store<u32>(next, row);
    next += 4;
  }
  store<i32>(next, -1);
  return bytes;
}

export function growLists(
  groups: usize,
  offset: usize,
  physical: Physical,
  width: u32,
  values: usize,
  waiting: usize,
  room: usize,
): void {
  let unused = room;
  for (let next = waiting; load<i32>(next) >= 0; next += 4) {
    const row = load<u32>(next);
    const list = changetype<ValueList>(stateOf(groups, offset, row));
    if (list.waiting) {
      const block = changetype<ListBlock>(unused);
      block.next = null;
      block.bytes = 0;
      link(list, block, block, spareOf(list) + list.waiting);
      list.waiting = 0;
      unused += offsetof<ListBlock>() + list.free * width;
    }
    append(list, physical, width, values, row);
  }
}

/** Takes over the other's blocks, so it cannot be merged a second time. */
export function mergeList(list: ValueList, other: ValueList): void {
  if (!other.count) return;
  list.count += other.count;
  link(list, other.first, other.last, other.free);
}

export function countElements(states: usize, stride: u32, count: u32): f64 {
  let total: u64 = 0;
  for (let row: u32 = 0; row < count; row++) total += changetype<ValueList>(states + row * stride).count;
  return <f64>total;
}

/** How far `flattenLists` has come. It starts as zeros. */
@unmanaged
export class Flattening {
  nextList: u32;
  block: ListBlock | null;
  bytes: u32;
}

/** Copies about `budget` more bytes of the lists to `out`, one list after the other. Returns whether that was all. */
export function flattenLists(job: Flattening, states: usize, stride: u32, count: u32, out: usize, budget: u32): bool {
  for (const start = job.bytes; job.bytes - start < budget; ) {
    const block = job.block;
    if (block) {
      copyBytes(out + job.bytes, changetype<usize>(block) + offsetof<ListBlock>(), block.bytes);
      job.bytes += block.bytes;
      job.block = block.next;
    } else if (job.nextList === count) return true;
    else job.block = changetype<ValueList>(states + job.nextList++ * stride).first;
  }
  return false;
}
