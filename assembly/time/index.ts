export { bucketTimestamps } from './buckets';
export { makeDates, makeTimes, makeTimestamps } from './compose';
export { extractDatePart, extractIntervalPart, extractTimePart } from './date-parts';
export { addDays, datesToTimestamps, subtractDates, timestampsToDates, timestampsToTimes } from './dates';
export { countBoundaries, countWholeUnits, subtractTimestamps } from './differences';
export {
  extractJulianDays,
  measureIntervals,
  microsecondsToSeconds,
  microsecondsToUnits,
  rescaleTimestamps,
  unitsToTimestamps,
} from './epoch';
export { bucketInstants, countWholeSteps, shiftInstants, subtractInstants, toInstants, toLocalTimes } from './instants';
export { addIntervals, makeIntervals, scaleIntervals, truncateIntervals } from './intervals';
export { dropInfinite } from './periods';
export { printTimestamps } from './print';
export { scanTimestamps } from './scan';
export { shiftTimes, shiftTimestamps } from './shift';
export { truncateTimestamps } from './truncate';
export { packZonedTimes, timestampsToZonedTimes, unpackZonedTimes } from './zoned-times';
