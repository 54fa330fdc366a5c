import { FunctionCatalog } from '../catalog.js';
import type { AggregateCall } from './aggregate-call.js';
import type { AggregateFunction, AggregateOverload } from './aggregate-function.js';
import { ANY_VALUE } from './any-value.js';
import { EXTREMES } from './extremes.js';
import { FOLDS } from './folds.js';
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
  ...FOLDS,
  ...ANY_VALUE,
  ...PICKS,
  ...STRING_AGG,
  ...QUANTILES,
  ...STATISTICS,
];

/** Every thread has these, so a call that is cloned to a worker finds its code by name. */
const BUILT_IN_AGGREGATES = new FunctionCatalog(AGGREGATE_FUNCTIONS);

export function aggregateNamed(name: string): AggregateFunction {
  return BUILT_IN_AGGREGATES.get('aggregate', name);
}

export function aggregateOverloadOf({ name, overload }: AggregateCall): AggregateOverload {
  return aggregateNamed(name).overloads[overload];
}
