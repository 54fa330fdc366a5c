export * from './aggregate/index';
export * from './arrow/index';
export * from './compression/index';
export * from './hash/index';
export { addToBloom } from './join/bloom';
export {
  buildPositionsOf,
  markBuildRows,
  nextChainMatches,
  nextMergedMatches,
  nextUnmatchedRows,
} from './join/chain-matches';
export { CACHED_SLOTS, dropOtherStrings, findChains, hashesToWords, insertRows } from './join/hash-table';
export { chooseBuckets, fillBuckets } from './join/index-run';
export { searchIndex } from './join/lookups';
export { keepLastPositions, listMatches, nextMatches, rangesLength } from './join/matches';
export {
  keepFirstMatches,
  markMatched,
  markOthers,
  markTested,
  markUnknown,
  matchedAsBooleans,
  padUnmatched,
  placeSoleMatches,
  selectMatched,
} from './join/outcome';
export { probeIndex } from './join/probe';
export {
  fillChainBuckets,
  fillChainEntries,
  fillChainTree,
  measureChains,
  narrowChainRanges,
  nextRangeMatches,
  placeChains,
} from './join/sorted-chains';
export * from './json/index';
export {
  addKeyDigits,
  addProbeDigits,
  coverValues,
  packKeyFields,
  startKeyField,
} from './key/packed';
export { appendWideKeys, measureWideKeys, placeWideKeys, sealWideKeys } from './key/wide';
export { storedBytes, workingBytes } from './memory/account';
export {
  allocate,
  blockBytes,
  extendHeap,
  free,
  freeOwned,
  initializeHeap,
  isAffordable,
  openAccount,
  ownedBytes,
  peakBytes,
  referenceCount,
  release,
  reparent,
  reserveBytes,
  retain,
  unreserveBytes,
  usedBytes,
} from './memory/allocator';
export { clearBytes, copyBytes } from './memory/bytes';
export { isChecked } from './memory/checked';
export { isHeapDamaged, markHeapDamaged } from './memory/lock';
export { verifyHeap } from './memory/verify';
export { selectContenders } from './merge/contenders';
export { mergeRuns, startMerge } from './merge/loser-tree';
export { sortKeys } from './merge/sort';
export * from './nested/index';
export * from './parquet/index';
export * from './regex/index';
export * from './scalar/index';
export { acceptCodes, chooseCodeFilter, countSkippedBlocks, filterRows } from './scan/filter';
export { addToKeySet, selectKeys } from './scan/runtime-filter';
export { selectBits } from './scan/select';
export { claimKeys } from './storage/claim-keys';
export { findDeletedOrigins, markDeleted, refsInPage } from './storage/deletes';
export {
  internStrings,
  markCoded,
  measureCodes,
  measureEntries,
  readInterned,
  translateCodes,
} from './storage/dictionary';
export { coverSegment } from './storage/key-field';
export { nextId, releaseDeletes, releaseRowset, retainDeletes, retainRowset } from './storage/lifetime';
export {
  endOfRowset,
  makeRefs,
  readCodes,
  readDictionary,
  readLengths,
  readRefs,
  readRows,
  refValidity,
  rowNumbersOf,
} from './storage/read';
export { addToSketch } from './storage/sketch';
export { writeSmallRowset } from './storage/small-rowset';
export { areCodesSound, areKeysRising, areNullsEmpty, areTextsSound, neverFalls } from './storage/soundness';
export { sumStored } from './storage/sum';
export { groupByTablet, hashPartitionColumn, setBits } from './storage/tablets';
export {
  chooseDictionaryEncoding,
  chooseNumberEncoding,
  clearNulls,
  isAscii,
  isSequence,
  measureBlock,
  stringBytes,
  writeCodes,
  writeEntries,
  writeNumbers,
} from './storage/write';
export { markNullFields } from './text/csv-fields';
export { skipLines, splitRecords } from './text/csv-records';
export { gatherMembers, linkMembers } from './text/json-members';
export { passOutline } from './text/json-outline';
export { splitObjects } from './text/json-records';
export { parseValues } from './text/parse-values';
export { printValues } from './text/print-values';
export { surveyValues } from './text/survey';
export { tidyValues } from './text/tidy';
export { findLabelled, sumRange } from './text/totals';
export { validUtf8Length } from './text/utf8';
export { appendFields, lengthsToStarts, markFilledRows } from './text/write-fields';
export * from './time/index';
export { andBits, copyBits, countBits, gatherBits, putBit } from './vector/bitmap';
export { fillSequence, fillSeries, fillValues, gatherValues, takeRepeats } from './vector/copy';
export { clearRange, measureValues, meetsRange, ordinalAt } from './vector/ordinal';
export { Physical } from './vector/physical';
export { makeString, moveStrings, outOfLineBytes } from './vector/string-view';
export * from './watch/index';
export * from './window/index';
