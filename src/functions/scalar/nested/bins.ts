// The bins of a histogram. Each has an upper bound, and one more holds the values that fit in none.

import { castTo } from '../../../expr/coercion.js';
import { coalesce, compare, conjunction, isNull, not, unlessNull } from '../../../expr/conditions.js';
import { bitsOf, holds } from '../../../expr/exact-type.js';
import { callExpr, constantExpr, type Expr, isRowIndependent } from '../../../expr/expr.js';
import type { Invocation } from '../../../expr/invocation.js';
import { asList, elementTypeOf, listExpr, packExpr } from '../../../expr/nested.js';
import { MorselError } from '../../../types/errors.js';
import { entryTypesOf, listOf, mapOf } from '../../../types/nested-type.js';
import type { ListType, SqlType } from '../../../types/sql-type.js';
import {
  BOOLEAN,
  DOUBLE,
  familyOf,
  formatValue,
  INTEGER,
  isAnyTimestamp,
  isArray,
  isDateType,
  isDecimal,
  isInteger,
  isNullType,
  isNumeric,
  isStruct,
  NULL_TYPE,
  physicalOf,
  TIMESTAMP,
  typeText,
  VARCHAR,
} from '../../../types/sql-type.js';
import type { Family } from '../../../types/type-traits.js';
import { isInfinite } from '../../../types/value-text.js';
import { unpackLists } from '../../../wasm/lists.js';
import { sortKeysOf } from '../../../wasm/nested-keys.js';
import { doc } from '../../entry.js';
import { whole } from '../../table/series.js';
import { call } from '../call.js';
import { onHost } from '../on-host.js';
import { always, internalScalar, type ScalarFunction, scalar } from '../scalar-function.js';
import { eachElement, failingIf, once } from './compose.js';
import { withoutRepeats } from './sets.js';
import { sortedList } from './sorting.js';
import { timeBins } from './time-bins.js';

const EQUAL_BINS = 'equal bins';
const MAX_BINS = 1_000_000;

const OTHER_KEYS: Partial<Record<Family, string>> = {
  floating: 'infinity',
  date: 'infinity',
  timestamp: 'infinity',
  time: '24:00:00',
  text: '',
  bytes: '',
  list: '[]',
};

function greatestOf(integer: SqlType): bigint {
  const unsigned = (1n << BigInt(bitsOf(integer))) - 1n;
  return holds(integer, unsigned) ? unsigned : unsigned >> 1n;
}

/** The key of the bin for all other values, if the type has one to spare. */
function otherKeyOf(type: SqlType): Expr | undefined {
  if (isStruct(type))
    return packExpr(
      type,
      type.fields.map((field) => constantExpr(null, field.type)),
    );
  const text = isInteger(type) ? String(greatestOf(type)) : isArray(type) ? undefined : OTHER_KEYS[familyOf(type)];
  return text === undefined ? undefined : castTo(constantExpr(text, VARCHAR), type);
}

export function sortedBounds(list: Expr, type: SqlType): Expr {
  return once([asList(list, type)], (bounds) => {
    const hasNull = not(isNull(call('list_position', [bounds, constantExpr(null, NULL_TYPE)])));
    const isBad = conjunction('or', [isNull(bounds), hasNull]);
    return failingIf(isBad, 'The bounds of a histogram cannot be NULL', sortedList(withoutRepeats(bounds)));
  });
}

/** The position of the value's bound, or else 0. */
export function binOf(value: Expr, bounds: Expr, isExact: boolean): Expr {
  return callExpr(isExact ? 'bin equal to' : 'bin above', INTEGER, [value, bounds]);
}

/** Makes the histogram from a map of what `binOf` gave to its count. */
export function binnedCounts(countsByBin: Expr, bounds: Expr): Expr {
  const type = mapOf(elementTypeOf(bounds), entryTypesOf(countsByBin.type as ListType)[1]);
  const countAt = (bin: Expr): Expr => call('map_extract_value', [countsByBin, bin]);
  const entries = eachElement(bounds, (bound, bin) =>
    packExpr(type.element, [bound, coalesce([countAt(bin), constantExpr(0, INTEGER)])]),
  );
  const otherKey = otherKeyOf(elementTypeOf(bounds));
  const rest = countAt(whole(0));
  const others = otherKey ? [unlessNull(rest, listExpr([packExpr(type.element, [otherKey, rest])]))] : [];
  return castTo(unlessNull(countsByBin, call('list_concat', [entries, ...others])), type);
}

function binning(name: string, isExact: boolean): ScalarFunction {
  const run = ({ kernels, expr, args, validity, count, out, scratch }: Invocation): void => {
    const isShared = isRowIndependent(expr.args[1]);
    const { offsets, elements, elementCount } = unpackLists(args[1], isShared ? 1 : count, scratch);
    const bounds = sortKeysOf(elements, elementCount, scratch).data;
    const { type, data } = sortKeysOf(args[0], count, scratch);
    kernels.findBins(physicalOf(type), data, validity, count, bounds, offsets, isShared, isExact, out);
  };
  return internalScalar(name, [{ parameters: ['ANY', 'LIST'], result: INTEGER, run }]);
}

function bindIsOther([key]: readonly Expr[]): Expr {
  const other = otherKeyOf(key.type);
  return other ? compare('=', key, other) : unlessNull(key, constantExpr(0, BOOLEAN));
}

/** The nearest of 1, 2 and 5 times a power of ten, as the digit and the exponent. */
function niceWidth(width: number): [digit: number, exponent: number] {
  const exponent = Math.floor(Math.log10(width));
  const leading = width / 10 ** exponent;
  return [leading < 1.5 ? 1 : leading < 3 ? 2 : leading < 7.5 ? 5 : 10, exponent];
}

function checkedCount(count: bigint): number {
  if (count >= 1 && count <= MAX_BINS) return Number(count);
  throw new MorselError('CONVERSION', `The number of bins must be from 1 to ${MAX_BINS}, and is ${count}`);
}

function equalTimeBins(least: bigint, greatest: bigint, givenCount: bigint, isNice: number): bigint[] {
  const count = checkedCount(givenCount);
  if (isInfinite(least) || isInfinite(greatest) || least > greatest) {
    const [from, to] = [least, greatest].map((moment) => formatValue(TIMESTAMP, moment));
    throw new MorselError('CONVERSION', `There are no bins from ${from} to ${to}`);
  }
  return least === greatest ? [greatest] : timeBins(least, greatest, count, isNice !== 0);
}

function equalBins(least: number, greatest: number, givenCount: bigint, isNice: number): number[] {
  const count = checkedCount(givenCount);
  if (!(Number.isFinite(least) && Number.isFinite(greatest) && least <= greatest))
    throw new MorselError('CONVERSION', `There are no bins from ${least} to ${greatest}`);
  const width = greatest / count - least / count;
  if (width === 0) return [greatest];
  if (!isNice) return Array.from({ length: count }, (_, bin) => greatest - (count - 1 - bin) * width);
  // A bound is read from its digits, so that it has no rounding error.
  const [digit, exponent] = niceWidth(width);
  const boundAt = (multiple: number): number => Number(`${BigInt(multiple * digit)}e${exponent}`);
  const last = Math.ceil(greatest / boundAt(1));
  const bounds = Array.from({ length: 2 * count }, (_, bin) => boundAt(last - 2 * count + 1 + bin));
  return bounds.filter((bound) => bound > least);
}

/** The bounds have the type of the greatest value. Those of integers are cut to whole numbers. */
function bindEqualBins([least, greatest, ...options]: readonly Expr[], name: string): Expr {
  const { type } = greatest;
  if (isDateType(type) || isAnyTimestamp(type))
    return asList(call(EQUAL_BINS, [castTo(least, TIMESTAMP), castTo(greatest, TIMESTAMP), ...options]), type);
  if (!isNumeric(type) && !isNullType(type))
    throw new MorselError('BINDER', `${name} takes numbers, dates or timestamps, and not ${typeText(type)}`);
  const bounds = call(EQUAL_BINS, [castTo(least, DOUBLE), castTo(greatest, DOUBLE), ...options]);
  if (!isInteger(type) || !isInteger(least.type))
    return isDecimal(type) || isNullType(type) ? bounds : asList(bounds, type);
  return withoutRepeats(eachElement(bounds, (bound) => castTo(call('trunc', [bound]), type)));
}

export const BIN_FUNCTIONS: readonly ScalarFunction[] = [
  scalar(
    'equi_width_bins',
    doc(
      'The upper bounds of a given number of equal bins between two numbers or timestamps. With `true`, of about that many with round bounds.',
      'equi_width_bins(0, 101, 5, true)',
    ),
    [{ parameters: ['ANY', 'ANY', 'BIGINT', 'BOOLEAN'], result: bindEqualBins }],
  ),
  internalScalar(EQUAL_BINS, [
    { ...onHost(['DOUBLE', 'DOUBLE', 'BIGINT', 'BOOLEAN'], listOf(DOUBLE), equalBins), canFail: always },
    { ...onHost(['TIMESTAMP', 'TIMESTAMP', 'BIGINT', 'BOOLEAN'], listOf(TIMESTAMP), equalTimeBins), canFail: always },
  ]),
  scalar(
    'is_histogram_other_bin',
    doc(
      'Whether it is the key under which a histogram counts the values outside its bins.',
      "is_histogram_other_bin('infinity'::DOUBLE)",
    ),
    [{ parameters: ['ANY'], result: bindIsOther }],
  ),
  binning('bin above', false),
  binning('bin equal to', true),
];
