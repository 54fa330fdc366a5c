export { findValues, markHighest } from './levels';
export { readRuns, spreadCodes } from './runs';
export { bigEndianToI128, int96ToTimestamps, viewPlainStrings } from './values';
