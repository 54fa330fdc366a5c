export { packBooleans, unpackBooleans } from './booleans';
export { findWideDecimal, narrowDoubles, renumberCodes, resizeIntegers, widenFloats } from './numbers';
export { packedStringBytes, packStrings, recountAsUtf16 } from './pack-strings';
export {
  cutNanoseconds,
  findBadTime,
  millisecondsToDays,
  multiplyTimes,
  packIntervals,
  unpackIntervals,
} from './times';
export { adoptViews, findMalformedString, recountAsUtf8, unpackStrings } from './unpack-strings';
