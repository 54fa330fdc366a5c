export { absExact, combineExact } from './arithmetic';
export { compareNulls, compareValues } from './compare';
export { doublesToExact, exactToDoubles, rescaleExact, roundIntegers } from './convert';
export { addDays, datesToTimestamps, extractDatePart, subtractDates, timestampsToDates } from './dates';
export { combineDoubles, mapDoubles, roundDoubles } from './doubles';
export { matchLike } from './like';
export { foldOperand, keepRows, markNulls, negateBooleans, scatterValues } from './logic';
export { concatenateStrings, countCharacters, flipAsciiCase, totalStringBytes } from './strings';
export { fillValueSet, probeValueSet } from './value-set';
