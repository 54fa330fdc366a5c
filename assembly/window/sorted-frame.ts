// Slides a `FrameTree` from frame to frame, and reads each.

import { copyBytes } from '../memory/bytes';
import { isValid, putBit } from '../vector/bitmap';
import { widthOf } from '../vector/physical';
import { addNode, FrameSummary, FrameTree, nodeAt, recordOf, removeNode } from './frame-tree';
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

/**
 * Writes the tree's summary, a value or a record, for each frame from `first` on. The frames are as `findNthRows` takes
 * them. Returns the first frame that the budget did not reach.
 */
export function readSortedFrames(
  frame: FrameTree,
  spans: usize,
  pieceCount: u32,
  first: u32,
  count: u32,
  out: usize,
  validity: usize,
): u32 {
  const width = widthOf(frame.physical);
  for (let index = first; index < count; index++) {
    if (!slideTo(frame, spans + (index << 3), count << 3, pieceCount)) return index;
    const root = frame.root;
    putBit(validity, index, <u32>(root !== 0));
    if (frame.summary === FrameSummary.DistinctStates)
      copyBytes(out + index * frame.stride, recordOf(frame, root), frame.stride);
    else if (root) copyBytes(out + index * width, frame.values + (nodeAt(frame, root).commonest - 1) * width, width);
  }
  return count;
}
