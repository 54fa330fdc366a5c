export { packBooleans, unpackBooleans } from './booleans';
export { resizeIntegers } from './numbers';
export { packedStringBytes, packStrings, recountAsUtf16 } from './pack-strings';
