export { appendAscending } from './ascending';
export { countByValidity, countRows, readCounts, selectInWindow, tallyRows } from './count';
export { addKeyOffsets, enterInDirectory, findOffStep, probeDirectory } from './directory';
export { rankValues, readRanks } from './extreme';
export { findExtremeStrings, keepExtremeStrings } from './extreme-string';
export { claimFirstValues, keepFirstValues } from './first-value';
export { foldValues, readFolds } from './fold';
export { copyFields, followForwards, pickFields, readNullFlags, rejectGroups, writeNullFlags } from './group-keys';
export {
  advanceHashes,
  clearSlots,
  enterRecords,
  listMisses,
  moveSlots,
  probeGroups,
  scatterGroups,
} from './group-table';
export { readIntervalAverages, sumIntervals } from './interval-sum';
export { joinStrings, totalLength } from './join-strings';
export { mergeStates } from './merge-states';
export { addMoments, readStatistics } from './moments';
export { countPartitions, gatherRecords, leaveForwards, listInPartitions } from './partition';
export { challengePicks, holdValues } from './pick';
export { findQuantiles } from './quantile';
export { readAverages, readBigintSums, readDecimalSums, readTimestampAverages } from './read-sums';
export { assignPositions, moveStringsToPartitions, scatterNulls, scatterToPages } from './row-pages';
export { addToSamples, readEstimates, selectSampled } from './sample';
export { sumValues } from './sum';
export { appendToLists, countElements, flattenLists, growLists } from './value-list';
