// A fold's state is its result so far, XORed with the operation's identity, so that a zeroed state stands for no rows.
// A product takes one word, and a bit operation two. A compensated sum keeps in its second word what rounding has lost.

import { isValid } from '../vector/bitmap';
import { StateKind, stateOf } from './state';

function identityOf(kind: StateKind): u64 {
  if (kind === StateKind.Product) return reinterpret<u64>(1.0);
  return kind === StateKind.BitAnd ? u64.MAX_VALUE : 0;
}

function foldWord(kind: StateKind, state: usize, other: u64): void {
  const word = load<u64>(state);
  if (kind === StateKind.Product) {
    const one = identityOf(kind);
    store<u64>(state, reinterpret<u64>(reinterpret<f64>(word ^ one) * reinterpret<f64>(other ^ one)) ^ one);
  } else if (kind === StateKind.CompensatedSum) {
    const before = reinterpret<f64>(word);
    const total = before + reinterpret<f64>(other);
    const added = total - before;
    store<f64>(state, total);
    if (isFinite(total))
      store<f64>(state, load<f64>(state, 8) + (before - (total - added) + (reinterpret<f64>(other) - added)), 8);
  } else store<u64>(state, kind === StateKind.BitXor ? word ^ other : word | other);
}

export function mergeFold(kind: StateKind, state: usize, other: usize): void {
  foldWord(kind, state, load<u64>(other));
  if (kind === StateKind.CompensatedSum) store<f64>(state, load<f64>(state, 8) + load<f64>(other, 8), 8);
  else if (kind !== StateKind.Product) foldWord(kind, state + 8, load<u64>(other, 8));
}

/** The values are DOUBLEs for a product or a sum, and integers of 8 or 16 bytes otherwise. */
export function foldValues(
  groups: usize,
  offset: usize,
  kind: StateKind,
  values: usize,
  width: u32,
  validity: usize,
  count: u32,
): void {
  const identity = identityOf(kind);
  for (let row: u32 = 0; row < count; row++) {
    if (!isValid(validity, row)) continue;
    const state = stateOf(groups, offset, row);
    foldWord(kind, state, load<u64>(values + row * width) ^ identity);
    if (width === 16) foldWord(kind, state + 8, load<u64>(values + row * width, 8) ^ identity);
  }
}

export function readFolds(kind: StateKind, states: usize, stride: u32, count: u32, out: usize, width: u32): void {
  for (let row: u32 = 0; row < count; row++) {
    const state = states + row * stride;
    for (let at: u32 = 0; at < width; at += 8)
      store<u64>(out + row * width + at, load<u64>(state + at) ^ identityOf(kind));
    if (kind === StateKind.CompensatedSum) store<f64>(out + (row << 3), load<f64>(state) + load<f64>(state, 8));
  }
}
