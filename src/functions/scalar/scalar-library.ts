// The functions of numbers, text and single values that load on first use.

import { SKETCH_READERS } from '../aggregate/sketches.js';
import { BIT_FUNCTIONS } from './bits/functions.js';
import { IDENTIFIERS } from './identifiers.js';
import { HYPERBOLIC } from './numbers/hyperbolic.js';
import { RARE_INTEGER_FUNCTIONS } from './numbers/rare-integers.js';
import { RARE_MATH } from './numbers/rare-math.js';
import type { ScalarFunction } from './scalar-function.js';
import { DIGESTS } from './text/digests.js';
import { TEXT_DISTANCES } from './text/distances.js';
import { ENCODINGS } from './text/encodings.js';
import { FORMATTING } from './text/formatting.js';
import { GRAPHEMES } from './text/graphemes.js';
import { MEASURES } from './text/measures.js';
import { PATHS } from './text/paths.js';
import { PATTERNS } from './text/patterns.js';
import { REPLACING } from './text/replacing.js';
import { TRYING } from './try.js';
import { UTILITIES } from './utilities.js';

export const NUMBER_LIBRARY: readonly ScalarFunction[] = [...HYPERBOLIC, ...RARE_INTEGER_FUNCTIONS, ...RARE_MATH];
export const TEXT_LIBRARY: readonly ScalarFunction[] = [
  ...REPLACING,
  ...PATTERNS,
  ...GRAPHEMES,
  ...FORMATTING,
  ...MEASURES,
  ...TEXT_DISTANCES,
  ...PATHS,
];
export const BYTE_LIBRARY: readonly ScalarFunction[] = [...ENCODINGS, ...BIT_FUNCTIONS, ...DIGESTS, ...IDENTIFIERS];
export const UTILITY_LIBRARY: readonly ScalarFunction[] = [...TRYING, ...UTILITIES, ...SKETCH_READERS];

export const SCALAR_LIBRARY: readonly ScalarFunction[] = [
  ...NUMBER_LIBRARY,
  ...TEXT_LIBRARY,
  ...BYTE_LIBRARY,
  ...UTILITY_LIBRARY,
];
