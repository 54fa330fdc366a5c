export {
  listLeafSpans,
  listNewFrames,
  longestSpan,
  mergeChildren,
  mergeInTurn,
  mergeLeaves,
  shortenFrames,
  splitSpans,
  takeSpanRows,
} from './frame-states';
export { clipFrames, countToBounds, searchForBounds } from './frames';
export { scoreRows, selectLeaders } from './leaders';
export { findNthRows, findShiftedRows, indexValues, takeFoundRows } from './navigation';
export { extendBoundaries, lastPartitionStart, markRowStarts, placeRows } from './partitions';
export { rankRows, tileRows } from './ranks';
export { readSortedFrames } from './sorted-frame';
