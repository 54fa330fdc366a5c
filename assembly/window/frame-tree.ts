// The rows of one frame that have a value, as a search tree in the order of value and then row. It is a treap: a hash of
// each row keeps it balanced. Node i is for row i - 1, and node 0 is the empty tree.

import { compareAt } from '../aggregate/compare-values';
import { mergeStates } from '../aggregate/merge-states';
import { StateKind } from '../aggregate/state';
import { clearBytes } from '../memory/bytes';
import { Physical, widthOf } from '../vector/physical';

/** What is read from a frame, and so what each subtree keeps. */
export enum FrameSummary {
  Mode,
  DistinctStates,
}

@unmanaged
export class FrameNode {
  left: u32;
  right: u32;
  /** In the first node of a value, this is the number of rows that have the value. It is 0 in the other nodes. */
  tally: u32;
  /** The node of the subtree with the highest tally. The earliest wins a tie. */
  commonest: u32;
}

@unmanaged
export class FrameState {
  kind: StateKind;
  offset: u32;
}

/** The caller zeroes it, and node 0 and its record, and sets the fields before `root`. */
@unmanaged
export class FrameTree {
  summary: FrameSummary;
  physical: Physical;
  values: usize;
  validity: usize;
  nodes: usize;
  /** The `RowSpan`s that the tree holds, which start as zeros. */
  held: usize;
  /**
   * `DistinctStates` uses these: a record for each row alone, one for each node's subtree, and the `FrameState`s in
   * them.
   */
  rowRecords: usize;
  nodeRecords: usize;
  stride: u32;
  states: usize;
  stateCount: u32;
  root: u32;
  /** How many rows may still enter or leave in this call. */
  budget: i32;
}

export function nodeAt(frame: FrameTree, node: u32): FrameNode {
  return changetype<FrameNode>(frame.nodes + node * offsetof<FrameNode>());
}

function priorityOf(node: u32): u32 {
  const mixed = (node ^ (node >> 16)) * 0x9e3779b1;
  return (mixed ^ (mixed >> 15)) * 0x85ebca6b;
}

function compareNodes(frame: FrameTree, left: u32, right: u32): i32 {
  const width = widthOf(frame.physical);
  return compareAt(frame.physical, frame.values + (left - 1) * width, frame.values + (right - 1) * width);
}

function isBefore(frame: FrameTree, left: u32, right: u32): bool {
  const order = compareNodes(frame, left, right);
  return order ? order < 0 : left < right;
}

function commoner(frame: FrameTree, one: u32, other: u32): u32 {
  const lead = <i32>(nodeAt(frame, one).tally - nodeAt(frame, other).tally);
  return lead > 0 || (lead === 0 && one < other) ? one : other;
}

export function recordOf(frame: FrameTree, node: u32): usize {
  return frame.nodeRecords + node * frame.stride;
}

function mergeRecord(frame: FrameTree, record: usize, other: usize): void {
  for (let index: u32 = 0; index < frame.stateCount; index++) {
    const state = changetype<FrameState>(frame.states + index * offsetof<FrameState>());
    mergeStates(0, record + state.offset, state.kind, other + state.offset, 0, 1);
  }
}

/** Gives the node these children, and returns it. */
function link(frame: FrameTree, node: u32, left: u32, right: u32): u32 {
  const parent = nodeAt(frame, node);
  parent.left = left;
  parent.right = right;
  if (frame.summary === FrameSummary.Mode) {
    parent.commonest = commoner(
      frame,
      node,
      commoner(frame, nodeAt(frame, left).commonest, nodeAt(frame, right).commonest),
    );
  } else {
    const record = recordOf(frame, node);
    clearBytes(record, frame.stride);
    if (left) mergeRecord(frame, record, recordOf(frame, left));
    if (parent.tally) mergeRecord(frame, record, frame.rowRecords + (node - 1) * frame.stride);
    if (right) mergeRecord(frame, record, recordOf(frame, right));
  }
  return node;
}

function insert(frame: FrameTree, top: u32, node: u32): u32 {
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

/** Joins two trees. Every node of the left one must come before every node of the right one. */
function join(frame: FrameTree, left: u32, right: u32): u32 {
  if (!left || !right) return left | right;
  if (priorityOf(left) > priorityOf(right))
    return link(frame, left, nodeAt(frame, left).left, join(frame, nodeAt(frame, left).right, right));
  return link(frame, right, join(frame, left, nodeAt(frame, right).left), nodeAt(frame, right).right);
}

/** Removes the node or, if it `stays`, only renews the summaries above it. */
function revise(frame: FrameTree, top: u32, node: u32, stays: bool): u32 {
  const left = nodeAt(frame, top).left;
  const right = nodeAt(frame, top).right;
  if (top === node) return stays ? link(frame, top, left, right) : join(frame, left, right);
  if (isBefore(frame, node, top)) return link(frame, top, revise(frame, left, node, stays), right);
  return link(frame, top, left, revise(frame, right, node, stays));
}

/** The first node in the tree with this one's value, or 0. */
function firstWithValueOf(frame: FrameTree, node: u32): u32 {
  let first: u32 = 0;
  for (let top = frame.root; top; ) {
    const order = compareNodes(frame, node, top);
    if (!order) first = top;
    top = order > 0 ? nodeAt(frame, top).right : nodeAt(frame, top).left;
  }
  return first;
}

function setTally(frame: FrameTree, node: u32, tally: u32): void {
  const changesSummaries = frame.summary === FrameSummary.Mode || !(tally && nodeAt(frame, node).tally);
  nodeAt(frame, node).tally = tally;
  if (changesSummaries) revise(frame, frame.root, node, true);
}

export function addNode(frame: FrameTree, node: u32): void {
  const first = firstWithValueOf(frame, node);
  const tally = nodeAt(frame, first).tally + 1;
  const leads = !first || node < first;
  if (first) setTally(frame, first, leads ? 0 : tally);
  nodeAt(frame, node).tally = leads ? tally : 0;
  frame.root = insert(frame, frame.root, node);
}

export function removeNode(frame: FrameTree, node: u32): void {
  frame.root = revise(frame, frame.root, node, false);
  const first = firstWithValueOf(frame, node);
  if (first) setTally(frame, first, nodeAt(frame, node).tally + nodeAt(frame, first).tally - 1);
}
