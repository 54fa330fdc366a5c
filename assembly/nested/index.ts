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
export { lengthsToOffsets, measureLists, packedListBytes, packLists, takeElements, unpackLists } from './lists';
export { dropWideKeys, joinWideKeys } from './sort-keys';
export { splitStrings } from './split';
export { measureFields, placeStructs, putFields, sealStructs, takeFields } from './structs';
