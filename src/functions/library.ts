// The functions that load on first use. A statement that names one loads them all, so none may share its name with a
// function outside the library, and nothing outside may call one.

import { LIBRARY_AGGREGATES } from './aggregate/library-aggregates.js';
import type { FunctionEntry } from './catalog.js';
import { NESTED_LIBRARY } from './scalar/nested/nested-library.js';
import { REGEX_FUNCTIONS } from './scalar/text/regex.js';

export const LIBRARY: readonly FunctionEntry[] = [...REGEX_FUNCTIONS, ...NESTED_LIBRARY, ...LIBRARY_AGGREGATES];
