export { appendAscending } from './ascending';
export { countNulls, countRows, readCounts, selectInWindow } from './count';
export { addCodeDigits, addIntegerDigits } from './directory';
export { rankValues, readRanks } from './extreme';
export { findExtremeStrings, keepExtremeStrings } from './extreme-string';
export { claimFirstValues, keepFirstValues } from './first-value';
export { copyFields, followForwards, readNullFlags, rejectGroups, writeNullFlags } from './group-keys';
export {
  advanceHashes,
  clearSlots,
  enterRecords,
  listMisses,
  moveSlots,
  placeGroups,
  probeGroups,
} from './group-table';
export { mergeStates } from './merge-states';
export { countPartitions, gatherRecords, leaveForwards, listInPartitions } from './partition';
export { readAverages, readBigintSums, readDecimalSums, readTimestampAverages } from './read-sums';
export { sumValues } from './sum';
