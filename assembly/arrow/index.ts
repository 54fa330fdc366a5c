export { packBooleans, unpackBooleans } from './booleans';
export { fillFixedPlaces, fillSources, measureSpans, shiftOffsets } from './lists';
export {
  findWideDecimal,
  narrowDoubles,
  narrowI256,
  renumberCodes,
  resizeIntegers,
  widenFloats,
  widenHalves,
} from './numbers';
export { packedStringBytes, packStrings, recountAsUtf16 } from './pack-strings';
export {
  cutNanoseconds,
  durationsToIntervals,
  findBadTime,
  millisecondsToDays,
  multiplyTimes,
  packIntervals,
  unpackIntervals,
} from './times';
export { adoptViews, findMalformedString, recountAsUtf8, unpackStrings } from './unpack-strings';
