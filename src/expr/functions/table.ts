import { MorselError } from '../../types/errors.js';
import type { Expr } from '../expr.js';
import { ARITHMETIC } from './arithmetic.js';
import { BLOB_FUNCTIONS } from './blobs.js';
import { BOUNDS } from './bounds.js';
import { CONDITIONAL } from './conditional.js';
import { PART_LOOK_UP } from './date-part-names.js';
import { DATE_PARTS } from './date-parts.js';
import { DATE_PERIODS } from './date-periods.js';
import { DATE_FUNCTIONS } from './dates.js';
import { FLOAT_FUNCTIONS } from './floats.js';
import { INTEGER_FUNCTIONS } from './integers.js';
import { INTERVAL_OPERATORS } from './intervals.js';
import { MATH } from './math.js';
import type { FunctionGroup, Overload } from './overload.js';
import { RARE_TEXT } from './rare-text.js';
import { REGEX_FUNCTIONS } from './regex.js';
import { ROUNDING } from './rounding.js';
import { TEXT_FUNCTIONS } from './text.js';
import { TEXT_BUILDING } from './text-building.js';
import { TEXT_PARTS } from './text-parts.js';
import { TIME_FORMATS } from './time-formats.js';

function merge(groups: readonly FunctionGroup[]): Map<string, readonly Overload[]> {
  const functions = new Map<string, readonly Overload[]>();
  for (const [name, overloads] of groups.flatMap((group) => Object.entries(group))) {
    functions.set(name, [...(functions.get(name) ?? []), ...overloads]);
  }
  return functions.set('mod', functions.get('%') ?? []);
}

/** Every scalar function and operator. Several groups may add overloads to one name. */
export const FUNCTIONS: ReadonlyMap<string, readonly Overload[]> = merge([
  ARITHMETIC,
  ROUNDING,
  FLOAT_FUNCTIONS,
  DATE_FUNCTIONS,
  DATE_PARTS,
  DATE_PERIODS,
  PART_LOOK_UP,
  TIME_FORMATS,
  INTERVAL_OPERATORS,
  BOUNDS,
  BLOB_FUNCTIONS,
  TEXT_FUNCTIONS,
  TEXT_PARTS,
  TEXT_BUILDING,
  RARE_TEXT,
  REGEX_FUNCTIONS,
  MATH,
  INTEGER_FUNCTIONS,
  CONDITIONAL,
]);

type Runnable = Overload & Required<Pick<Overload, 'run'>>;

/** The overload that a bound call stands for. Expressions are plain data, so their types must lead back to it. */
export function overloadOf(name: string, args: readonly Expr[]): Runnable {
  const found = FUNCTIONS.get(name)?.find(
    (overload): overload is Runnable =>
      overload.run !== undefined &&
      overload.parameters.length === args.length &&
      overload.parameters.every((parameter, index) => parameter === args[index].type.name || parameter === 'ANY'),
  );
  if (!found) throw new MorselError('INTERNAL', `A call of ${name} has arguments of the wrong types`);
  return found;
}
