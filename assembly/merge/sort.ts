// Sorts one run of keys, stably, together with an array that says where each came from.

import { isLess, keyAt } from '../key/rowkey';
import { copyBytes } from '../memory/bytes';
import { fillSequence } from '../vector/copy';

// Below this, clearing and summing a pass's 256 counters costs more than comparing.
const MIN_RADIX_KEYS: u32 = 128;
export const SORT_COUNTER_BYTES: u32 = 1024;

function move<Key>(keys: usize, order: usize, from: u32, targetKeys: usize, targetOrder: usize, to: u32): void {
  store<Key>(keyAt<Key>(targetKeys, to), load<Key>(keyAt<Key>(keys, from)));
  store<u32>(targetOrder + (to << 2), load<u32>(order + (from << 2)));
}

function mergeSort<Key>(keys: usize, order: usize, count: u32, spareKeys: usize, spareOrder: usize): void {
  if (count < 2) return;
  const half = count >> 1;
  mergeSort<Key>(keys, order, half, spareKeys, spareOrder);
  mergeSort<Key>(keyAt<Key>(keys, half), order + (half << 2), count - half, spareKeys, spareOrder);
  if (!isLess<Key>(keyAt<Key>(keys, half), keyAt<Key>(keys, half - 1))) return;

  for (let index: u32 = 0; index < half; index++) move<Key>(keys, order, index, spareKeys, spareOrder, index);
  for (let left: u32 = 0, right = half, out: u32 = 0; left < half; out++) {
    if (right < count && isLess<Key>(keyAt<Key>(keys, right), keyAt<Key>(spareKeys, left))) {
      move<Key>(keys, order, right++, keys, order, out);
    } else {
      move<Key>(spareKeys, spareOrder, left++, keys, order, out);
    }
  }
}

function distributeByByte<Key>(
  keys: usize,
  order: usize,
  count: u32,
  byte: u32,
  targetKeys: usize,
  targetOrder: usize,
  counters: usize,
): void {
  memory.fill(counters, 0, SORT_COUNTER_BYTES);
  for (let index: u32 = 0; index < count; index++) {
    const counter = counters + ((<u32>load<u8>(keyAt<Key>(keys, index) + byte)) << 2);
    store<u32>(counter, load<u32>(counter) + 1);
  }
  for (let counter = counters, before: u32 = 0; counter < counters + SORT_COUNTER_BYTES; counter += 4) {
    const own = load<u32>(counter);
    store<u32>(counter, before);
    before += own;
  }
  for (let index: u32 = 0; index < count; index++) {
    const counter = counters + ((<u32>load<u8>(keyAt<Key>(keys, index) + byte)) << 2);
    const place = load<u32>(counter);
    store<u32>(counter, place + 1);
    move<Key>(keys, order, index, targetKeys, targetOrder, place);
  }
}

function radixSortByWord<Key>(keys: usize, order: usize, count: u32, spareKeys: usize, spareOrder: usize): void {
  const counters = spareOrder + (count << 2);
  let varyingBits: u64 = 0;
  for (let index: u32 = 0; index < count; index++) varyingBits |= load<u64>(keyAt<Key>(keys, index)) ^ load<u64>(keys);
  let isInSpare = false;
  for (let byte: u32 = 0; byte < 8; byte++) {
    if (((varyingBits >> (byte << 3)) & 0xff) === 0) continue;
    if (isInSpare) distributeByByte<Key>(spareKeys, spareOrder, count, byte, keys, order, counters);
    else distributeByByte<Key>(keys, order, count, byte, spareKeys, spareOrder, counters);
    isInSpare = !isInSpare;
  }
  if (!isInSpare) return;
  copyBytes(keys, spareKeys, count * sizeof<Key>());
  copyBytes(order, spareOrder, count << 2);
}

function sort<Key>(keys: usize, count: u32, order: usize, spare: usize): void {
  const spareOrder = keyAt<Key>(spare, count);
  let inOrder: u32 = 1;
  while (inOrder < count && !isLess<Key>(keyAt<Key>(keys, inOrder), keyAt<Key>(keys, inOrder - 1))) inOrder++;
  if (inOrder >= count) return;
  if (count < MIN_RADIX_KEYS) {
    mergeSort<Key>(keys, order, count, spare, spareOrder);
    return;
  }
  radixSortByWord<Key>(keys, order, count, spare, spareOrder);
  if (sizeof<Key>() === 8) return;
  for (let start: u32 = 0, end: u32 = 0; start < count; start = end) {
    while (end < count && load<u64>(keyAt<Key>(keys, end)) === load<u64>(keyAt<Key>(keys, start))) end++;
    mergeSort<Key>(keyAt<Key>(keys, start), order + (start << 2), end - start, spare, spareOrder);
  }
}

/** Sorts the keys in place, and writes their old positions to `order`. `spare` has room for both, and the counters. */
export function sortKeys(wide: bool, keys: usize, count: u32, order: usize, spare: usize): void {
  fillSequence(0, count, order);
  if (wide) sort<v128>(keys, count, order, spare);
  else sort<u64>(keys, count, order, spare);
}
