export { packBooleans, unpackBooleans } from './booleans';
export { findWideDecimal, renumberCodes, resizeIntegers, widenFloats } from './numbers';
export { packedStringBytes, packStrings, recountAsUtf16 } from './pack-strings';
export { cutNanoseconds, millisecondsToDays, multiplyTimes } from './times';
export { adoptViews, findMalformedString, recountAsUtf8, unpackStrings } from './unpack-strings';
