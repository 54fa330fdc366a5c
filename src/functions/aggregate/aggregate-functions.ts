import type { AggregateFunction } from './aggregate-function.js';
import { ANY_VALUE } from './any-value.js';
import { BEST } from './best.js';
import { EXTREMES } from './extremes.js';
import { PICKS } from './picks.js';
import { QUANTILES } from './quantiles.js';
import { ESTIMATES } from './samples.js';
import { STATISTICS } from './statistics.js';
import { STRING_AGG } from './string-agg.js';
import { SUMS } from './sums.js';

export const AGGREGATE_FUNCTIONS: readonly AggregateFunction[] = [
  ...SUMS,
  ...ESTIMATES,
  ...EXTREMES,
  ...ANY_VALUE,
  ...PICKS,
  ...BEST,
  ...STRING_AGG,
  ...QUANTILES,
  ...STATISTICS,
];
