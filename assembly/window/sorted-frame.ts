// Slides a `FrameTree` from frame to frame, and reads each.

import { Blend, quantilePosition, writeBlend } from '../aggregate/quantile';
import { storeElement } from '../aggregate/value-list';
import { copyBytes } from '../memory/bytes';
import { isValid, putBit } from '../vector/bitmap';
import { widthOf } from '../vector/physical';
import { addNode, FrameSummary, FrameTree, nodeAt, rankedNode, recordOf, removeNode } from './frame-tree';
import { RowSpan, spanAt } from './frames';

function moveRow(frame: FrameTree, row: u32, enters: bool): void {
  frame.budget--;
  if (!isValid(frame.validity, row)) return;
  if (enters) addNode(frame, row + 1);
  else removeNode(frame, row + 1);
}

/** Makes the tree hold a frame, whose spans lie `stride` bytes apart. Returns false if the budget ran out. */
function slideTo(frame: FrameTree, spans: usize, stride: u32, pieceCount: u32): bool {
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
      if (enters) moveRow(frame, movesStart ? --held.start : held.end++, true);
      else moveRow(frame, movesStart ? held.start++ : --held.end, false);
    }
  }
  return true;
}

/** The value of one node or, with a `share`, a blend of it and another. */
function writeValue(frame: FrameTree, node: u32, other: u32, share: f64, unit: f64, blend: Blend, out: usize): void {
  storeElement(frame.elements, frame.physical, frame.values, node - 1);
  if (share) storeElement(frame.elements + 16, frame.physical, frame.values, other - 1);
  writeBlend(frame.physical, frame.elements, frame.elements + 16, share, unit, blend, out);
}

function writeQuantile(
  frame: FrameTree,
  numerator: f64,
  unit: f64,
  isDescending: bool,
  blend: Blend,
  out: usize,
): void {
  const size = nodeAt(frame, frame.root).size;
  const position = quantilePosition(size, numerator, unit, blend);
  const share = position - floor(position);
  const rank = isDescending ? size - 1 - <u32>position : <u32>position;
  const next = share ? rankedNode(frame, isDescending ? rank - 1 : rank + 1) : 0;
  writeValue(frame, rankedNode(frame, rank), next, share, unit, blend, out);
}

/**
 * Writes the tree's summary (a value, a BIGINT or a record) for each frame from `first` on. The frames are as
 * `findNthRows` takes them. A quantile is `numerator / unit`, as `findQuantiles` has it. Returns the first frame that
 * the budget did not reach.
 */
export function readSortedFrames(
  frame: FrameTree,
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
  const summary = frame.summary;
  for (let index = first; index < count; index++) {
    if (!slideTo(frame, spans + (index << 3), count << 3, pieceCount)) return index;
    const root = frame.root;
    const value = out + index * widthOf(frame.physical);
    putBit(validity, index, <u32>(root !== 0 || summary === FrameSummary.DistinctCount));
    if (summary === FrameSummary.DistinctCount) store<u64>(out + (index << 3), frame.distinctCount);
    else if (summary === FrameSummary.DistinctStates)
      copyBytes(out + index * frame.stride, recordOf(frame, root), frame.stride);
    else if (root && summary === FrameSummary.Mode)
      writeValue(frame, nodeAt(frame, root).commonest, 0, 0, unit, blend, value);
    else if (root) writeQuantile(frame, numerator, unit, isDescending, blend, value);
  }
  return count;
}
