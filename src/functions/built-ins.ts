import { AGGREGATE_FUNCTIONS } from './aggregate/aggregate-functions.js';
import type { FunctionEntry } from './catalog.js';
import { SCALAR_FUNCTIONS } from './scalar/scalar-functions.js';
import { TABLE_FUNCTIONS } from './table/table-functions.js';
import { WINDOW_FUNCTIONS } from './window/window-functions.js';

/** What the catalog of a new database holds. */
export const BUILT_IN_FUNCTIONS: readonly FunctionEntry[] = [
  ...SCALAR_FUNCTIONS,
  ...AGGREGATE_FUNCTIONS,
  ...WINDOW_FUNCTIONS,
  ...TABLE_FUNCTIONS,
];
