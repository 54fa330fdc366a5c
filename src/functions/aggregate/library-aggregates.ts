import type { AggregateFunction } from './aggregate-function.js';
import { DERIVED_STATISTICS } from './derived.js';
import { HISTOGRAMS } from './histograms.js';
import { LIST_AGGREGATES } from './list.js';
import { NULLS_LAST } from './nulls-last.js';

/** The aggregates that load on first use. */
export const LIBRARY_AGGREGATES: readonly AggregateFunction[] = [
  ...LIST_AGGREGATES,
  ...HISTOGRAMS,
  ...NULLS_LAST,
  ...DERIVED_STATISTICS,
];
