import { isValid } from '../vector/bitmap';
import { stateOf } from './state';

/** The value follows, as vectors hold it, in 8 or 16 bytes. */
@unmanaged
export class FirstValue {
  /** One more than the morsel that the value came from, or 0 without a value. */
  origin: u64;
}

/** Gives each empty state to its first row that is not NULL. Lists those rows and their states, and returns how many. */
export function claimFirstValues(
  groups: usize,
  offset: usize,
  validity: usize,
  count: u32,
  morsel: u32,
  rows: usize,
  states: usize,
): u32 {
  let claimed: u32 = 0;
  for (let row: u32 = 0; row < count; row++) {
    const state = changetype<FirstValue>(stateOf(groups, offset, row));
    // Among many groups, a branch on this would go either way at random.
    const isFirst = <u32>(state.origin === 0) & <u32>isValid(validity, row);
    state.origin += (<u64>morsel + 1) * isFirst;
    store<u32>(rows + (claimed << 2), row);
    store<FirstValue>(states + (claimed << 2), state);
    claimed += isFirst;
  }
  return claimed;
}

/**
 * Fills the claimed states, or empties a state whose value turns out to be NULL. Returns whether any was emptied. The
 * bytes of long strings must outlive the states.
 */
export function keepFirstValues(width: u32, values: usize, validity: usize, count: u32, states: usize): bool {
  let anyNull = false;
  for (let row: u32 = 0; row < count; row++) {
    const state = load<FirstValue>(states + (row << 2));
    const value = changetype<usize>(state) + offsetof<FirstValue>();
    if (!isValid(validity, row)) {
      state.origin = 0;
      anyNull = true;
      continue;
    }
    if (width === 16) v128.store(value, v128.load(values + (row << 4)));
    else store<u64>(value, load<u64>(values + row * width));
  }
  return anyNull;
}

export function mergeFirstValue(state: usize, other: usize, isWide: bool): void {
  // Less one, an empty state is the latest of all.
  if (changetype<FirstValue>(state).origin - 1 <= changetype<FirstValue>(other).origin - 1) return;
  v128.store(state, v128.load(other));
  if (isWide) store<u64>(state, load<u64>(other, 16), 16);
}
