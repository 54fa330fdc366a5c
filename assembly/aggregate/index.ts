export { countNulls, countRows, readCounts } from './count';
export { rankValues, readRanks } from './extreme';
export { findExtremeStrings, keepExtremeStrings } from './extreme-string';
export { claimFirstValues, keepFirstValues } from './first-value';
export { copyFields, followForwards, readNullFlags, rejectGroups, writeNullFlags } from './group-keys';
export { advanceHashes, clearSlots, moveSlots, placeGroups, probeGroups } from './group-table';
export { mergeStates } from './merge-states';
export { readAverages, readBigintSums, readDecimalSums, readTimestampAverages } from './read-sums';
export { sumValues } from './sum';
