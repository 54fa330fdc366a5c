export { fillGaps, markAnchors } from './fill';
export { assignOrderKeys, findRowsAtPositions, measureFrames, placeInFrames } from './frame-order';
export {
  listLeafSpans,
  listNewFrames,
  longestSpan,
  mergeChildren,
  mergeFollowing,
  mergeInTurn,
  mergeLeaves,
  shortenFrames,
  shortenHeads,
  splitSpans,
  takeSpanRows,
} from './frame-states';
export { clipFrames, countToBounds, searchForBounds } from './frames';
export { joinRows, viewJoinedSpans } from './joined-frames';
export { findNthRows, findShiftedRows, indexValues, takeFoundRows } from './navigation';
export { scoreRows, selectTopRows } from './partition-top-n';
export { extendBoundaries, lastPartitionStart, markRowStarts, placeRows } from './partitions';
export { assignRowKeys, countDistinctInSpans, placeQuantiles, writeQuantiles } from './ranked-frames';
export { rankRows, tileRows } from './ranks';
export { readSortedFrames } from './sorted-frame';
export { markLevel, selectRankedKeys, splitLevel } from './wavelet-matrix';
