import type { AggregateFunction } from './aggregate-function.js';
import { DERIVED_STATISTICS } from './derived.js';
import { FOLDS } from './folds.js';
import { HISTOGRAMS } from './histograms.js';
import { LIST_AGGREGATES } from './list.js';
import { NULLS_LAST } from './nulls-last.js';
import { RARE_AGGREGATES } from './rare-aggregates.js';
import { REGRESSIONS } from './regressions.js';
import { SKETCHES } from './sketches.js';

/** The aggregates that load on first use. */
export const LIBRARY_AGGREGATES: readonly AggregateFunction[] = [
  ...LIST_AGGREGATES,
  ...HISTOGRAMS,
  ...NULLS_LAST,
  ...FOLDS,
  ...REGRESSIONS,
  ...DERIVED_STATISTICS,
  ...RARE_AGGREGATES,
  ...SKETCHES,
];
