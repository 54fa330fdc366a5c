import { copyBytes } from '../memory/bytes';
import { isValid } from '../vector/bitmap';
import { compareStrings, INLINE_STRING_BYTES, StringView, viewAt } from '../vector/string-view';
import { stateOf } from './state';

/** The least or greatest string so far. Each new one reuses the buffer, so memory follows the groups, not the rows. */
@unmanaged
export class ExtremeString extends StringView {
  /** It is 0 until `keepExtremeStrings` gives the state a buffer of `capacity` bytes. */
  buffer: usize;
  capacity: u32;
  hasValue: u64;
}

function isBeatenBy(state: ExtremeString, view: StringView, isMin: bool): bool {
  if (!state.hasValue) return true;
  const order =
    view.prefix === state.prefix
      ? inline.always(compareStrings(view, state))
      : bswap(view.prefix) < bswap(state.prefix)
        ? -1
        : 1;
  return isMin ? order < 0 : order > 0;
}

/** Asks for a larger buffer if the state's string needs one. Returns how many more bytes that takes. */
export function reserveString(state: ExtremeString): u32 {
  if (state.length <= max(state.capacity, INLINE_STRING_BYTES)) return 0;
  const asked = state.buffer ? 0 : state.capacity;
  state.buffer = 0;
  state.capacity = max(state.length, state.capacity << 1);
  return state.capacity - asked;
}

/** The states point into the input until `keepExtremeStrings` has run. Returns the bytes that it will need, or -1 if no state changed. */
export function findExtremeStrings(
  groups: usize,
  offset: usize,
  views: usize,
  validity: usize,
  count: u32,
  isMin: bool,
): f64 {
  let bytes: i64 = -1;
  for (let row: u32 = 0; row < count; row++) {
    const state = changetype<ExtremeString>(stateOf(groups, offset, row));
    const view = viewAt(views, row);
    if (!isValid(validity, row) || !inline.always(isBeatenBy(state, view, isMin))) continue;
    v128.store(changetype<usize>(state), v128.load(changetype<usize>(view)));
    state.hasValue = 1;
    bytes = max(bytes, 0) + reserveString(state);
  }
  return <f64>bytes;
}

export function keepExtremeStrings(groups: usize, offset: usize, count: u32, room: usize): void {
  let next = room;
  const stateCount = groups ? count : 1;
  for (let row: u32 = 0; row < stateCount; row++) {
    const state = changetype<ExtremeString>(stateOf(groups, offset, row));
    if (!state.buffer && state.capacity) {
      state.buffer = next;
      next += state.capacity;
    }
    if (state.length <= INLINE_STRING_BYTES || state.pointer === state.buffer) continue;
    copyBytes(state.buffer, state.pointer, state.length);
    state.pointer = state.buffer;
  }
}

/** Takes over the other state's buffer along with its string. */
export function mergeExtremeString(state: ExtremeString, other: ExtremeString, isMin: bool): void {
  if (!other.hasValue || !isBeatenBy(state, other, isMin)) return;
  copyBytes(changetype<usize>(state), changetype<usize>(other), offsetof<ExtremeString>());
}
