export { listWithinBound, placeAgainstBound } from './bound';
export { listLostRows } from './changed-rows';
export { digestValues, sumDigests } from './digest';
export { readExactDoubles, sumDoublesExactly } from './exact-doubles';
export { findRunOut, holdExtremes, readHeldExtremes } from './held-extremes';
export { countSigned, storeTotals, sumSigned } from './signed-sums';
export { listSigned } from './signs';
export { dropLeavers, listArrivals, listGroups, weighRows } from './weights';
