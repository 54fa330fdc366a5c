// A rowkey is the columns of a key in one form that sorts as they do. Kernels take it as a type parameter:
// `u64` for a packed key, or `v128` for a `WideKey`. Either starts with a word that orders it, and is never all ones.

import { compareBytes } from '../vector/string-view';

/** A key of any length, whose bytes compare as its columns do. */
@unmanaged
export class WideKey {
  /** The first eight bytes, which settle most comparisons. */
  leadingWord: u64;
  bytes: usize;
  length: u32;
}

export function keyAt<Key>(keys: usize, index: u32): usize {
  return keys + index * sizeof<Key>();
}

export function compareWideKeys(leftKey: usize, rightKey: usize): i32 {
  const left = changetype<WideKey>(leftKey);
  const right = changetype<WideKey>(rightKey);
  return compareBytes(left.bytes, left.length, right.bytes, right.length);
}

export function isLess<Key>(left: usize, right: usize): bool {
  const leftWord = load<u64>(left);
  const rightWord = load<u64>(right);
  if (sizeof<Key>() === 16 && leftWord === rightWord) return compareWideKeys(left, right) < 0;
  return leftWord < rightWord;
}

function precedes<Key>(key: usize, target: usize, orEqual: bool): bool {
  return orEqual ? !isLess<Key>(target, key) : isLess<Key>(key, target);
}

/**
 * The first position from `from` to `end` whose key is not less than the target or, with `pastEqual`, is greater.
 * Its steps double, so it costs the logarithm of the distance.
 */
export function gallop<Key>(keys: usize, from: u32, end: u32, target: usize, pastEqual: bool): u32 {
  let low = from;
  let step: u32 = 1;
  while (low + step <= end && inline.always(precedes<Key>(keyAt<Key>(keys, low + step - 1), target, pastEqual))) {
    low += step;
    step <<= 1;
  }
  let high = min(low + step - 1, end);
  while (low < high) {
    const middle = (low + high) >> 1;
    if (inline.always(precedes<Key>(keyAt<Key>(keys, middle), target, pastEqual))) low = middle + 1;
    else high = middle;
  }
  return low;
}

/** Where a probe's interval starts or ends, among the keys that share its leading columns. */
export enum Edge {
  First,
  BeforeValue,
  AfterValue,
  BeforeNulls,
}
