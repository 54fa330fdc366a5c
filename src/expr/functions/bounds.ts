// A column is compared with a finer value by rounding that value, so that indexes and stored forms still serve.

import { BIGINT, decimal, isInteger, isTimestamp, MAX_DECIMAL_PRECISION, type SqlType } from '../../types/sql-type.js';
import { Rounding } from '../../wasm/generated.js';
import { MAX_I64_DIGITS } from '../../wasm/physical.js';
import { alwaysFits, formatOf, isExact, scaleOf } from '../exact-type.js';
import { type Expr, isRowIndependent } from '../expr.js';
import type { Invocation } from '../invocation.js';
import { convertExactly } from '../literals.js';
import { callExpr, type FunctionGroup, type Overload } from './overload.js';

/** The type, of the column's own unit, that holds both the column and the rounded value. */
function boundType({ type }: Expr, value: Expr): SqlType | undefined {
  if (type.name === 'DATE') return isTimestamp(value.type) ? type : undefined;
  if (!isExact(type) || scaleOf(value.type) <= scaleOf(type) || convertExactly(value, type)) return undefined;
  const digits = formatOf(type) <= MAX_I64_DIGITS ? MAX_I64_DIGITS : MAX_DECIMAL_PRECISION;
  const widest = isInteger(type) ? BIGINT : decimal(digits, scaleOf(type));
  return [type, widest].find((candidate) => alwaysFits(value.type, candidate));
}

/** The nearest values at or below and at or above `value` in the column's unit, where it has a finer one. */
export function roundedBounds(column: Expr, value: Expr): [below: Expr, above: Expr] | undefined {
  const type = column.kind === 'column' && isRowIndependent(value) && boundType(column, value);
  return type ? [callExpr('round down', type, [value]), callExpr('round up', type, [value])] : undefined;
}

function rounding(direction: Rounding): Overload[] {
  const roundDecimal = ({ kernels, type, args: [{ type: from, data }], validity, count, out }: Invocation): void => {
    const dropped = scaleOf(from) - scaleOf(type);
    kernels.rescaleExact(formatOf(from), formatOf(type), dropped, 0, direction, data, validity, false, count, out);
  };
  const roundTimestamp = ({ kernels, args, count, out, scratch }: Invocation): void =>
    kernels.timestampsToDates(args[0].data, direction === Rounding.Ceil, count, scratch.allocate(count * 8), out);
  // Only `roundedBounds` knows what to round to.
  const result = ([value]: readonly Expr[]): Expr => value;
  return [
    { parameters: ['DECIMAL'], result, run: roundDecimal },
    { parameters: ['TIMESTAMP'], result, run: roundTimestamp },
    { parameters: ['TIMESTAMPTZ'], result, run: roundTimestamp },
  ];
}

export const BOUNDS: FunctionGroup = { 'round down': rounding(Rounding.Floor), 'round up': rounding(Rounding.Ceil) };
