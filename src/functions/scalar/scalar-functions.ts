import { JSON_SUBSCRIPT } from '../json/subscript.js';
import { SERIES_LISTS } from '../table/series.js';
import { BOUNDS } from './bounds.js';
import { CONDITIONAL } from './conditional.js';
import { PART_LOOK_UP } from './dates/date-part-names.js';
import { DATE_PARTS } from './dates/date-parts.js';
import { DATE_PERIODS } from './dates/date-periods.js';
import { DATE_FUNCTIONS } from './dates/dates.js';
import { INTERVAL_OPERATORS } from './dates/intervals.js';
import { TIME_FORMATS } from './dates/time-formats.js';
import { ZONED_TIMES } from './dates/zoned-times.js';
import { AT_TIME_ZONE } from './dates/zones.js';
import { FINGERPRINT } from './fingerprint.js';
import { KEY_FUNCTIONS } from './nested/keys.js';
import { LIST_BASICS } from './nested/lists.js';
import { SEARCHES } from './nested/search.js';
import { SEQUENCE } from './nested/sequence.js';
import { STRUCT_BASICS } from './nested/structs.js';
import { ARITHMETIC } from './numbers/arithmetic.js';
import { NEAREST_FLOAT } from './numbers/floats.js';
import { INTEGER_FUNCTIONS } from './numbers/integers.js';
import { MATH } from './numbers/math.js';
import { RANDOM } from './numbers/random.js';
import { ROUNDING } from './numbers/rounding.js';
import type { ScalarFunction } from './scalar-function.js';
import { COLLATE } from './text/collate.js';
import { RARE_TEXT } from './text/rare-text.js';
import { TEXT_FUNCTIONS } from './text/text.js';
import { TEXT_BUILDING } from './text/text-building.js';
import { TEXT_PARTS } from './text/text-parts.js';

export const NUMBER_FUNCTIONS: readonly ScalarFunction[] = [
  ...ARITHMETIC,
  ...ROUNDING,
  ...MATH,
  RANDOM,
  ...INTEGER_FUNCTIONS,
  NEAREST_FLOAT,
];
export const STRING_FUNCTIONS: readonly ScalarFunction[] = [
  ...TEXT_BUILDING,
  ...TEXT_FUNCTIONS,
  ...TEXT_PARTS,
  ...RARE_TEXT,
];
export const TIME_FUNCTIONS: readonly ScalarFunction[] = [
  ...DATE_FUNCTIONS,
  ...DATE_PARTS,
  ...DATE_PERIODS,
  ...PART_LOOK_UP,
  ...TIME_FORMATS,
  ...INTERVAL_OPERATORS,
  AT_TIME_ZONE,
  ...ZONED_TIMES,
];
export const NESTED_FUNCTIONS: readonly ScalarFunction[] = [
  ...LIST_BASICS,
  ...SERIES_LISTS,
  ...SEARCHES,
  ...STRUCT_BASICS,
  ...KEY_FUNCTIONS,
  SEQUENCE,
];

export const SCALAR_FUNCTIONS: readonly ScalarFunction[] = [
  ...NUMBER_FUNCTIONS,
  ...STRING_FUNCTIONS,
  ...TIME_FUNCTIONS,
  ...NESTED_FUNCTIONS,
  ...CONDITIONAL,
  COLLATE,
  FINGERPRINT,
  ...BOUNDS,
  JSON_SUBSCRIPT,
];
