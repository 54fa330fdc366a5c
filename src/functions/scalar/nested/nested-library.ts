import type { ScalarFunction } from '../scalar-function.js';
import { SPLIT_FUNCTIONS } from '../text/split.js';
import { BIN_FUNCTIONS } from './bins.js';
import { COMPOSING } from './compose.js';
import { DISTANCES } from './distances.js';
import { LAMBDA_FUNCTIONS } from './lambdas.js';
import { LIST_AGGREGATION } from './list-aggregate.js';
import { MAP_FUNCTIONS } from './maps.js';
import { REDUCE } from './reduce.js';
import { REMAP } from './remap.js';
import { RESHAPING } from './reshaping.js';
import { SET_FUNCTIONS } from './sets.js';
import { SORTING } from './sorting.js';
import { STRUCT_FUNCTIONS } from './struct-changes.js';

/** The functions of nested values that load on first use. */
export const NESTED_LIBRARY: readonly ScalarFunction[] = [
  ...RESHAPING,
  ...SORTING,
  ...SET_FUNCTIONS,
  ...LAMBDA_FUNCTIONS,
  REDUCE,
  ...LIST_AGGREGATION,
  ...DISTANCES,
  ...SPLIT_FUNCTIONS,
  ...STRUCT_FUNCTIONS,
  REMAP,
  ...MAP_FUNCTIONS,
  ...BIN_FUNCTIONS,
  ...COMPOSING,
];
