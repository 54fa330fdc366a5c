// A fold's state is its result so far, by exclusive or with its identity, so that zero is the state of no rows.

import { isValid } from '../vector/bitmap';
import { StateKind, stateOf } from './state';

function identityOf(kind: StateKind): u64 {
  if (kind === StateKind.Product) return reinterpret<u64>(1.0);
  return kind === StateKind.BitAnd ? u64.MAX_VALUE : 0;
}

export function mergeFold(kind: StateKind, state: usize, other: u64): void {
  const word = load<u64>(state);
  if (kind === StateKind.Product) {
    const one = identityOf(kind);
    store<u64>(state, reinterpret<u64>(reinterpret<f64>(word ^ one) * reinterpret<f64>(other ^ one)) ^ one);
  } else store<u64>(state, kind === StateKind.BitXor ? word ^ other : word | other);
}

/** The values are DOUBLEs for a product, and BIGINTs otherwise. */
export function foldValues(
  groups: usize,
  offset: usize,
  kind: StateKind,
  values: usize,
  validity: usize,
  count: u32,
): void {
  const identity = identityOf(kind);
  for (let row: u32 = 0; row < count; row++) {
    if (isValid(validity, row))
      mergeFold(kind, stateOf(groups, offset, row), load<u64>(values + (row << 3)) ^ identity);
  }
}

export function readFolds(kind: StateKind, states: usize, stride: u32, count: u32, out: usize): void {
  for (let row: u32 = 0; row < count; row++)
    store<u64>(out + (row << 3), load<u64>(states + row * stride) ^ identityOf(kind));
}
