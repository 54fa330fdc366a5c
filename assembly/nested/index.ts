export {
  checkLengths,
  fillParents,
  fillPositions,
  fillSteps,
  findElements,
  keepElements,
  markFirstElements,
  sliceElements,
} from './elements';
export { estimateDistinctElements } from './estimates';
export { lengthsToOffsets, measureLists, packedListBytes, packLists, takeElements, unpackLists } from './lists';
export { fillOrdinals, findBins, sortLists } from './order';
export { addToFirsts, markShared } from './repeats';
export { dropWideKeys, joinWideKeys } from './sort-keys';
export { areFieldsSound, areListsSound, areStructsWhole } from './soundness';
export { joinLists, splitStrings } from './split';
export { measureFields, placeStructs, putFields, sealStructs, takeFields } from './structs';
export { keepBestEntries, tallyValues } from './summaries';
export { readTags, writeTags } from './tags';
export { countItems, splitParts } from './text-parts';
export { measureVectors, VectorMeasure } from './vectors';
