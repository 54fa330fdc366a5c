// The bins of a histogram. Each has an upper bound, and one more holds the values that fit in none.

import { castTo } from '../../../expr/coercion.js';
import { coalesce, compare, conjunction, isNull, not } from '../../../expr/conditions.js';
import { bitsOf, holds } from '../../../expr/exact-type.js';
import { callExpr, constantExpr, type Expr, isRowIndependent } from '../../../expr/expr.js';
import type { Invocation } from '../../../expr/invocation.js';
import { asList, elementTypeOf, listExpr, packExpr } from '../../../expr/nested.js';
import { entryTypesOf, mapOf } from '../../../types/nested-type.js';
import type { ListType, SqlType } from '../../../types/sql-type.js';
import {
  BOOLEAN,
  familyOf,
  INTEGER,
  isInteger,
  isStruct,
  NULL_TYPE,
  physicalOf,
  VARCHAR,
} from '../../../types/sql-type.js';
import type { Family } from '../../../types/type-traits.js';
import { unpackLists } from '../../../wasm/lists.js';
import { sortKeysOf } from '../../../wasm/nested-keys.js';
import { doc } from '../../entry.js';
import { whole } from '../../table/series.js';
import { call } from '../call.js';
import { internalScalar, type ScalarFunction, scalar } from '../scalar-function.js';
import { eachElement, failingIf, once, unlessNull } from './compose.js';
import { withoutRepeats } from './sets.js';
import { sortedList } from './sorting.js';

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
  const text = isInteger(type)
    ? String(greatestOf(type))
    : type.name === 'ARRAY'
      ? undefined
      : OTHER_KEYS[familyOf(type)];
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

export const BIN_FUNCTIONS: readonly ScalarFunction[] = [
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
