// An aggregate over frames has a record of states for each. Kernels take one state of those records at a time: its
// `kind`, and its address in the first of some records that lie `stride` bytes apart.
// Wide frames are mostly put together from a segment tree. Node i has the children 2i and 2i + 1, and node
// `leafCount + i` is for the ith `FRAME_LEAF_ROWS` rows.

import { addToCount } from '../aggregate/count';
import { mergeStates } from '../aggregate/merge-states';
import { StateKind } from '../aggregate/state';
import { ExactSum, mergeExactSum } from '../aggregate/sum';
import { RowSpan, spanAt } from './frames';

/** Adding a row costs far less than merging a state, and the tree takes only a few bytes for each row. */
export const FRAME_LEAF_ROWS: u32 = 16;

function merge(kind: StateKind, state: usize, other: usize): void {
  // The commonest states cost less to merge than the call that merges any.
  if (kind === StateKind.Count) addToCount(state, load<u64>(other));
  else if (kind === StateKind.Sum)
    inline.always(mergeExactSum(changetype<ExactSum>(state), changetype<ExactSum>(other), false));
  else if (kind === StateKind.DoubleSum) store<f64>(state, load<f64>(state) + load<f64>(other));
  else mergeStates(0, state, kind, other, 0, 1);
}

function setSpan(spans: usize, index: u32, start: u32, end: u32): void {
  spanAt(spans, index).start = start;
  spanAt(spans, index).end = end;
}

/**
 * Where a frame only adds rows to the end of the frame before, this shortens it to the added rows and sets its byte in
 * `continues`.
 */
export function shortenFrames(spans: usize, count: u32, last: RowSpan, continues: usize): void {
  for (let index: u32 = 0; index < count; index++) {
    const span = spanAt(spans, index);
    const start = span.start;
    const isContinued = start === last.start && span.end >= last.end;
    store<u8>(continues + index, <u8>isContinued);
    if (isContinued) span.start = last.end;
    last.start = start;
    last.end = span.end;
  }
}

/**
 * Where a span only adds rows to the start of the next span, this shortens it to the added rows and sets its byte in
 * `continues`.
 */
export function shortenHeads(spans: usize, count: u32, continues: usize): void {
  for (let index: u32 = 0; index < count; index++) {
    const span = spanAt(spans, index);
    const next = spanAt(spans, index + 1);
    const isContinued = index + 1 < count && span.end === next.end && span.start <= next.start;
    store<u8>(continues + index, <u8>isContinued);
    if (isContinued) span.end = next.start;
  }
}

/** Cuts each span that reaches the edge of a leaf down to its head, before any whole leaves and a tail. */
export function splitSpans(spans: usize, count: u32, leaves: usize, tails: usize): void {
  for (let index: u32 = 0; index < count; index++) {
    const span = spanAt(spans, index);
    setSpan(leaves, index, 0, 0);
    setSpan(tails, index, 0, 0);
    const firstLeaf = (span.start + FRAME_LEAF_ROWS - 1) / FRAME_LEAF_ROWS;
    const endLeaf = span.end / FRAME_LEAF_ROWS;
    if (firstLeaf > endLeaf) continue;
    setSpan(leaves, index, firstLeaf, endLeaf);
    setSpan(tails, index, endLeaf * FRAME_LEAF_ROWS, span.end);
    span.end = firstLeaf * FRAME_LEAF_ROWS;
  }
}

/** The span of each leaf from `first` on. */
export function listLeafSpans(first: u32, count: u32, spans: usize): void {
  for (let index: u32 = 0; index < count; index++) {
    setSpan(spans, index, (first + index) * FRAME_LEAF_ROWS, (first + index + 1) * FRAME_LEAF_ROWS);
  }
}

/**
 * Takes up to `capacity` rows out of the spans, from the one whose number is at `cursor`, and lists each with its span's
 * record. Returns how many it took.
 */
export function takeSpanRows(
  spans: usize,
  count: u32,
  cursor: usize,
  records: usize,
  stride: u32,
  capacity: u32,
  rows: usize,
  groups: usize,
): u32 {
  let listed: u32 = 0;
  for (let index = load<u32>(cursor); index < count && listed < capacity; index++) {
    const span = spanAt(spans, index);
    const end = min(span.end, span.start + capacity - listed);
    for (let row = span.start; row < end; row++) {
      store<u32>(rows + (listed << 2), row);
      store<usize>(groups + (listed++ << 2), records + index * stride);
    }
    span.start = end;
    store<u32>(cursor, index);
  }
  return listed;
}

/** Fills the nodes below `end`, down to `first`. */
export function mergeChildren(kind: StateKind, tree: usize, stride: u32, first: u32, end: u32): void {
  for (let node = end - 1; node >= first; node--) {
    mergeStates(0, tree + node * stride, kind, tree + 2 * node * stride, stride, 2);
  }
}

/** Merges the nodes in the order of their rows, which matters to aggregates such as `any_value`. */
function mergeNodes(kind: StateKind, state: usize, tree: usize, stride: u32, first: u32, end: u32): void {
  if (first >= end) return;
  if (first & 1) merge(kind, state, tree + first * stride);
  mergeNodes(kind, state, tree, stride, (first + 1) >> 1, end >> 1);
  if (end & 1) merge(kind, state, tree + (end - 1) * stride);
}

/** Folds each span of leaves into its state. Neighbours often share a span, which is put together once in `spares`. */
export function mergeLeaves(
  kind: StateKind,
  states: usize,
  tree: usize,
  stride: u32,
  leafCount: u32,
  leaves: usize,
  count: u32,
  spares: usize,
): void {
  let whole = spares;
  for (let index: u32 = 0; index < count; index++) {
    const span = spanAt(leaves, index);
    if (span.start === span.end) continue;
    if (!index || load<u64>(leaves + (index << 3)) !== load<u64>(leaves + ((index - 1) << 3))) {
      whole = spares + index * stride;
      mergeNodes(kind, whole, tree, stride, leafCount + span.start, leafCount + span.end);
    }
    merge(kind, states + index * stride, whole);
  }
}

/** Completes the states of the spans that `shortenHeads` cut, from the last to the first. */
export function mergeFollowing(kind: StateKind, states: usize, stride: u32, continues: usize, count: u32): void {
  for (let index = <i32>count - 1; index >= 0; index--) {
    const state = states + index * stride;
    if (load<u8>(continues + index)) merge(kind, state, state + stride);
  }
}

/**
 * Folds each of the other states into its counterpart. Where `continues` says so, the state before is folded in first.
 */
export function mergeInTurn(
  kind: StateKind,
  states: usize,
  others: usize,
  stride: u32,
  continues: usize,
  count: u32,
): void {
  for (let index: u32 = 0; index < count; index++) {
    const state = states + index * stride;
    if (continues && load<u8>(continues + index)) inline.always(merge(kind, state, state - stride));
    inline.always(merge(kind, state, others + index * stride));
  }
}

/**
 * The frames have `pieceCount` spans each, as `findNthRows` takes them. Lists those that differ from the one before, at
 * the start of each piece's spans, and gives each row the number of its frame. Number 0 is the frame at `last`, whose
 * spans lie side by side. Returns how many it listed.
 */
export function listNewFrames(spans: usize, pieceCount: u32, count: u32, last: usize, numbers: usize): u32 {
  let listed: u32 = 0;
  for (let index: u32 = 0; index < count; index++) {
    let isNew = false;
    for (let piece: u32 = 0; piece < pieceCount; piece++) {
      const span = load<u64>(spans + ((piece * count + index) << 3));
      if (span !== load<u64>(last + (piece << 3))) isNew = true;
      store<u64>(last + (piece << 3), span);
      store<u64>(spans + ((piece * count + listed) << 3), span);
    }
    listed += <u32>isNew;
    store<u32>(numbers + (index << 2), listed);
  }
  return listed;
}

/** The rows in the longest of the spans. */
export function longestSpan(spans: usize, count: u32): u32 {
  let longest: u32 = 0;
  for (let index: u32 = 0; index < count; index++) {
    longest = max(longest, spanAt(spans, index).end - spanAt(spans, index).start);
  }
  return longest;
}
