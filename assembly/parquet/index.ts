export { bytesAfterDeltas, readDeltas, startDeltas } from './deltas';
export { findValues, markDefined, spreadValues } from './levels';
export { readPresence, readRuns } from './runs';
export { joinPrefixes, measurePrefixed, viewPlainStrings, viewStrings } from './strings';
export { bigEndianToI64, bigEndianToI128, findBeyond, int96ToTimestamps, joinStreams, readUuids } from './values';
