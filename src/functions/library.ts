// The functions that load on first use. A statement that names one loads them all, so none may share its name with a
// function outside the library, and nothing outside may call one.

import { castFromJson, castToJsonList } from '../expr/json/from-json.js';
import type { JsonRoutines } from '../expr/json/json-routines.js';
import { castToJson } from '../expr/json/to-json.js';
import { DOWNSAMPLING } from './aggregate/downsampling.js';
import { LIBRARY_AGGREGATES } from './aggregate/library-aggregates.js';
import type { FunctionEntry } from './catalog.js';
import { JSON_LIBRARY } from './json/json-library.js';
import { subscript } from './json/stored-paths.js';
import { LIBRARY_STEPS } from './library-steps.js';
import { DATE_LIBRARY } from './scalar/dates/date-library.js';
import { NANOSECOND_FUNCTIONS } from './scalar/dates/nanoseconds.js';
import { ENUM_FUNCTIONS } from './scalar/enums.js';
import { NESTED_LIBRARY } from './scalar/nested/nested-library.js';
import { SCALAR_LIBRARY } from './scalar/scalar-library.js';
import { SEQUENCE_FUNCTIONS } from './scalar/sequences.js';
import { SESSION_FUNCTIONS } from './scalar/session.js';
import { REGEX_FUNCTIONS } from './scalar/text/regex.js';
import { REGEX_LISTS } from './scalar/text/regex-lists.js';
import { ZONE_NAMES } from './table/zone-names.js';
import { USER_CALLS } from './user/user-call.js';
import { FILL } from './window/fill.js';

export { MISSING_NAMES } from './missing-names.js';

export const JSON_ROUTINES: JsonRoutines = { castFromJson, castToJson, castToJsonList, subscript };

export const LIBRARY: readonly FunctionEntry[] = [
  ...SCALAR_LIBRARY,
  ...DOWNSAMPLING,
  ...REGEX_FUNCTIONS,
  ...REGEX_LISTS,
  ...LIBRARY_STEPS,
  ...NESTED_LIBRARY,
  ...DATE_LIBRARY,
  ...ZONE_NAMES,
  ...ENUM_FUNCTIONS,
  ...NANOSECOND_FUNCTIONS,
  ...LIBRARY_AGGREGATES,
  ...JSON_LIBRARY,
  ...SESSION_FUNCTIONS,
  ...SEQUENCE_FUNCTIONS,
  FILL,
  USER_CALLS,
];
