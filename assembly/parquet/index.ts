export { readRuns, spreadCodes } from './runs';
export { bigEndianToI128, formatUuids, int96ToTimestamps, viewPlainStrings } from './values';
