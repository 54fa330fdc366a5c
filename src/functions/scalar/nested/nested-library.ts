import type { ScalarFunction } from '../scalar-function.js';
import { SPLIT_FUNCTIONS } from '../text/split.js';
import { LAMBDA_FUNCTIONS } from './lambdas.js';
import { MAP_FUNCTIONS } from './maps.js';

/** The functions of nested values that load on first use. */
export const NESTED_LIBRARY: readonly ScalarFunction[] = [...LAMBDA_FUNCTIONS, ...SPLIT_FUNCTIONS, ...MAP_FUNCTIONS];
