// The rows of one frame that have a value, as a search tree in the order of value and then row. It is a treap: a hash of
// each row keeps it balanced. Node i is for row i - 1, and node 0 is the empty tree.

import { compareAt } from '../aggregate/compare-values';
import { Blend, quantilePosition, writeBlend } from '../aggregate/quantile';
import { storeElement } from '../aggregate/value-list';
import { isValid, putBit } from '../vector/bitmap';
import { Physical, widthOf } from '../vector/physical';
import { RowSpan, spanAt } from './frames';

@unmanaged
export class FrameNode {
  left: u32;
  right: u32;
  size: u32;
}

/** The caller zeroes it and node 0, and sets the first six fields. */
@unmanaged
export class SortedFrame {
  physical: Physical;
  values: usize;
  validity: usize;
  nodes: usize;
  /** The `RowSpan`s that the tree holds, which start as zeros. */
  held: usize;
  /** Room for two elements of a list. */
  elements: usize;
  root: u32;
  /** How many rows may still enter or leave in this call. */
  budget: i32;
  distinctCount: u32;
}

function nodeAt(frame: SortedFrame, node: u32): FrameNode {
  return changetype<FrameNode>(frame.nodes + node * offsetof<FrameNode>());
}

function priorityOf(node: u32): u32 {
  const mixed = (node ^ (node >> 16)) * 0x9e3779b1;
  return (mixed ^ (mixed >> 15)) * 0x85ebca6b;
}

function compareNodes(frame: SortedFrame, left: u32, right: u32): i32 {
  const width = widthOf(frame.physical);
  return compareAt(frame.physical, frame.values + (left - 1) * width, frame.values + (right - 1) * width);
}

function isBefore(frame: SortedFrame, left: u32, right: u32): bool {
  const order = compareNodes(frame, left, right);
  return order ? order < 0 : left < right;
}

/** Gives the node these children, and returns it. */
function link(frame: SortedFrame, node: u32, left: u32, right: u32): u32 {
  const parent = nodeAt(frame, node);
  parent.size = nodeAt(frame, left).size + nodeAt(frame, right).size + 1;
  parent.left = left;
  parent.right = right;
  return node;
}

function insert(frame: SortedFrame, top: u32, node: u32): u32 {
  if (!top) return link(frame, node, 0, 0);
  const left = nodeAt(frame, top).left;
  const right = nodeAt(frame, top).right;
  const goesLeft = isBefore(frame, node, top);
  const child = insert(frame, goesLeft ? left : right, node);
  if (priorityOf(child) <= priorityOf(top)) return link(frame, top, goesLeft ? child : left, goesLeft ? right : child);
  const risen = nodeAt(frame, child);
  if (goesLeft) return link(frame, child, risen.left, link(frame, top, risen.right, right));
  return link(frame, child, link(frame, top, left, risen.left), risen.right);
}

/** All of the left tree comes before the right. */
function join(frame: SortedFrame, left: u32, right: u32): u32 {
  if (!left || !right) return left | right;
  if (priorityOf(left) > priorityOf(right))
    return link(frame, left, nodeAt(frame, left).left, join(frame, nodeAt(frame, left).right, right));
  return link(frame, right, join(frame, left, nodeAt(frame, right).left), nodeAt(frame, right).right);
}

function remove(frame: SortedFrame, top: u32, node: u32): u32 {
  const parent = nodeAt(frame, top);
  if (top === node) return join(frame, parent.left, parent.right);
  parent.size--;
  if (isBefore(frame, node, top)) parent.left = remove(frame, parent.left, node);
  else parent.right = remove(frame, parent.right, node);
  return top;
}

function hasValueOf(frame: SortedFrame, node: u32): bool {
  for (let top = frame.root; top; ) {
    const order = compareNodes(frame, node, top);
    if (!order) return true;
    top = order < 0 ? nodeAt(frame, top).left : nodeAt(frame, top).right;
  }
  return false;
}

function moveRow(frame: SortedFrame, row: u32, enters: bool, countsValues: bool): void {
  frame.budget--;
  if (!isValid(frame.validity, row)) return;
  if (!enters) frame.root = remove(frame, frame.root, row + 1);
  if (countsValues && !hasValueOf(frame, row + 1)) frame.distinctCount += enters ? 1 : -1;
  if (enters) frame.root = insert(frame, frame.root, row + 1);
}

/** Makes the tree hold a frame, whose spans lie `stride` bytes apart. Returns false if the budget ran out. */
function slideTo(frame: SortedFrame, spans: usize, stride: u32, pieceCount: u32, countsValues: bool): bool {
  // Rows leave first, since one may pass from one piece to another.
  for (let step: u32 = 0; step < 2 * pieceCount; step++) {
    const held = spanAt(frame.held, step % pieceCount);
    const wanted = changetype<RowSpan>(spans + (step % pieceCount) * stride);
    const enters = step >= pieceCount;
    if (enters && held.start === held.end) held.start = held.end = wanted.start;
    while (enters || held.start < held.end) {
      const movesStart = enters ? held.start > wanted.start : held.start < wanted.start;
      if (!movesStart && (enters ? held.end >= wanted.end : held.end <= wanted.end)) break;
      if (frame.budget <= 0) return false;
      if (enters) moveRow(frame, movesStart ? --held.start : held.end++, true, countsValues);
      else moveRow(frame, movesStart ? held.start++ : --held.end, false, countsValues);
    }
  }
  return true;
}

/** Stores the value that has `rank` others before it. */
function storeRanked(frame: SortedFrame, rank: u32, element: usize): void {
  let top = frame.root;
  for (let left = rank; ; ) {
    const node = nodeAt(frame, top);
    const before = nodeAt(frame, node.left).size;
    if (left === before) break;
    top = left < before ? node.left : node.right;
    if (left > before) left -= before + 1;
  }
  storeElement(element, frame.physical, frame.values, top - 1);
}

/**
 * For the frames from `first` on, as `findNthRows` takes them, writes the quantile `numerator / unit` as `findQuantiles`
 * does or, if `unit` is 0, the BIGINT count of distinct values. Returns the first frame that the budget did not reach.
 */
export function readSortedFrames(
  frame: SortedFrame,
  spans: usize,
  pieceCount: u32,
  first: u32,
  count: u32,
  numerator: f64,
  unit: f64,
  isDescending: bool,
  blend: Blend,
  out: usize,
  validity: usize,
): u32 {
  for (let index = first; index < count; index++) {
    if (!slideTo(frame, spans + (index << 3), count << 3, pieceCount, !unit)) return index;
    const size = nodeAt(frame, frame.root).size;
    putBit(validity, index, <u32>(size > 0 || !unit));
    if (!unit) store<u64>(out + (index << 3), frame.distinctCount);
    if (!unit || !size) continue;
    const position = quantilePosition(size, numerator, unit, blend);
    const share = position - floor(position);
    const rank = isDescending ? size - 1 - <u32>position : <u32>position;
    storeRanked(frame, rank, frame.elements);
    if (share) storeRanked(frame, isDescending ? rank - 1 : rank + 1, frame.elements + 16);
    writeBlend(
      frame.physical,
      frame.elements,
      frame.elements + 16,
      share,
      blend,
      out + index * widthOf(frame.physical),
    );
  }
  return count;
}
