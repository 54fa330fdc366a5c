// Sorts one run of keys, stably, together with an array that says where each came from.

import { isLess, keyAt, WideKey } from '../key/rowkey';
import { copyBytes } from '../memory/bytes';
import { fillSequence } from '../vector/copy';
import { leadingBytes } from '../vector/ordinal';

// Below this, clearing and summing a pass's 256 counters costs more than comparing.
const MIN_RADIX_KEYS: u32 = 64;
/** Fewer keys than this are compared at once, without a look at what they share. */
const MIN_SURVEYED_KEYS: u32 = 8;
/** Wide keys that agree in this many bytes are compared, which bounds the depth of the recursion. */
const MAX_RADIX_BYTES: u32 = 256;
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

function counterOf<Key>(counters: usize, keys: usize, index: u32, shift: u64): usize {
  return counters + ((<u32>(load<u64>(keyAt<Key>(keys, index)) >> shift) & 0xff) << 2);
}

/** Sorts by the eight bits from `shift` up. */
function distribute<Key>(
  keys: usize,
  order: usize,
  count: u32,
  shift: u64,
  targetKeys: usize,
  targetOrder: usize,
  counters: usize,
): void {
  memory.fill(counters, 0, SORT_COUNTER_BYTES);
  for (let index: u32 = 0; index < count; index++) {
    const counter = inline.always(counterOf<Key>(counters, keys, index, shift));
    store<u32>(counter, load<u32>(counter) + 1);
  }
  for (let counter = counters, before: u32 = 0; counter < counters + SORT_COUNTER_BYTES; counter += 4) {
    const own = load<u32>(counter);
    store<u32>(counter, before);
    before += own;
  }
  for (let index: u32 = 0; index < count; index++) {
    const counter = inline.always(counterOf<Key>(counters, keys, index, shift));
    const place = load<u32>(counter);
    store<u32>(counter, place + 1);
    move<Key>(keys, order, index, targetKeys, targetOrder, place);
  }
}

/** Sorts by these bits of the first word. No other bit above the lowest of them varies. */
function radixSort<Key>(keys: usize, order: usize, count: u32, bits: u64, spareKeys: usize, spareOrder: usize): void {
  const counters = spareOrder + (count << 2);
  let isInSpare = false;
  for (let left = bits; left; left &= ~((<u64>0xff) << ctz(left))) {
    if (isInSpare) distribute<Key>(spareKeys, spareOrder, count, ctz(left), keys, order, counters);
    else distribute<Key>(keys, order, count, ctz(left), spareKeys, spareOrder, counters);
    isInSpare = !isInSpare;
  }
  if (!isInSpare) return;
  copyBytes(keys, spareKeys, count * sizeof<Key>());
  copyBytes(order, spareOrder, count << 2);
}

/** Makes the first word of each wide key its eight bytes from `depth` on. */
function loadWords(keys: usize, count: u32, depth: u32): void {
  for (let index: u32 = 0; index < count; index++) {
    const key = changetype<WideKey>(keyAt<v128>(keys, index));
    const skipped = min(depth, key.length);
    key.leadingWord = leadingBytes(key.bytes + skipped, key.length - skipped);
  }
}

/**
 * Sorts by the highest bits that vary, and then sorts each group of keys that tie in those bits. Wide keys agree in
 * their first `depth` bytes, and their first word holds the next eight.
 */
function sort<Key>(keys: usize, order: usize, count: u32, depth: u32, spareKeys: usize, spareOrder: usize): void {
  if (count < MIN_SURVEYED_KEYS || depth === MAX_RADIX_BYTES) {
    mergeSort<Key>(keys, order, count, spareKeys, spareOrder);
    return;
  }
  let inOrder: u32 = 1;
  while (inOrder < count && !isLess<Key>(keyAt<Key>(keys, inOrder), keyAt<Key>(keys, inOrder - 1))) inOrder++;
  if (inOrder === count) return;

  const firstWord = load<u64>(keys);
  let varyingBits: u64 = 0;
  for (let index: u32 = 0; index < count; index++) varyingBits |= load<u64>(keyAt<Key>(keys, index)) ^ firstWord;
  if (sizeof<Key>() === 16 && !varyingBits) {
    loadWords(keys, count, depth + 8);
    sort<Key>(keys, order, count, depth + 8, spareKeys, spareOrder);
    for (let index: u32 = 0; index < count; index++) store<u64>(keyAt<Key>(keys, index), firstWord);
    return;
  }
  if (count < MIN_RADIX_KEYS) {
    mergeSort<Key>(keys, order, count, spareKeys, spareOrder);
    return;
  }

  // With whole passes for a few more bits than the count has, random keys seldom tie.
  const wantedBits = <u64>((32 - clz(count) + 11) & ~7);
  let bits = varyingBits;
  while (popcnt(bits) > wantedBits) bits &= bits - 1;
  radixSort<Key>(keys, order, count, bits, spareKeys, spareOrder);
  if (sizeof<Key>() === 8 && bits === varyingBits) return;
  for (let start: u32 = 0, end: u32 = 1; start < count; start = end++) {
    const word = load<u64>(keyAt<Key>(keys, start));
    while (end < count && !((load<u64>(keyAt<Key>(keys, end)) ^ word) & bits)) end++;
    if (end - start > 1)
      sort<Key>(keyAt<Key>(keys, start), order + (start << 2), end - start, depth, spareKeys, spareOrder);
  }
}

/** Sorts the keys in place, and writes their old positions to `order`. `spare` has room for both, and the counters. */
export function sortKeys(wide: bool, keys: usize, count: u32, order: usize, spare: usize): void {
  fillSequence(0, count, order);
  if (wide) sort<v128>(keys, order, count, 0, spare, keyAt<v128>(spare, count));
  else sort<u64>(keys, order, count, 0, spare, keyAt<u64>(spare, count));
}
