export { extractDatePart, extractEpoch, extractTimePart } from './date-parts';
export { addDays, datesToTimestamps, subtractDates, timestampsToDates, timestampsToTimes } from './dates';
export { addIntervals, makeIntervals, scaleIntervals, subtractTimestamps } from './intervals';
export { shiftTimes, shiftTimestamps } from './shift';
