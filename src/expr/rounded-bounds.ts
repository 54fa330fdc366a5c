// A column is compared with a finer value by rounding that value, so that indexes and stored forms still serve.

import type { SqlType } from '../types/sql-type.js';
import {
  BIGINT,
  decimal,
  isDateType,
  isInstant,
  isInteger,
  isTimestamp,
  MAX_DECIMAL_PRECISION,
} from '../types/sql-type.js';
import { sessionZone } from '../types/time-zone.js';
import { MAX_I64_DIGITS } from '../types/type-table.js';
import { alwaysFits, commonInteger, formatOf, isExact, scaleOf } from './exact-type.js';
import type { Expr } from './expr.js';
import { callExpr, isRowIndependent } from './expr.js';
import { convertExactly } from './literals.js';

/** The type, of the column's own unit, that holds both the column and the rounded value. */
function boundType({ type }: Expr, value: Expr): SqlType | undefined {
  // Outside UTC, the midnight of a date may be skipped or come twice, so no local date stands in for an instant.
  if (isInstant(value.type) && !sessionZone().isUtc) return undefined;
  if (isDateType(type)) return isTimestamp(value.type) ? type : undefined;
  if (!isExact(type) || scaleOf(value.type) <= scaleOf(type) || convertExactly(value, type)) return undefined;
  const digits = formatOf(type) <= MAX_I64_DIGITS ? MAX_I64_DIGITS : MAX_DECIMAL_PRECISION;
  const widest = isInteger(type) ? commonInteger(type, BIGINT) : decimal(digits, scaleOf(type));
  return [type, widest].find((candidate) => candidate && alwaysFits(value.type, candidate));
}

/** The nearest values at or below and at or above `value` in the column's unit, where it has a finer one. */
export function roundedBounds(column: Expr, value: Expr): [below: Expr, above: Expr] | undefined {
  const type = column.kind === 'column' && isRowIndependent(value) && boundType(column, value);
  return type ? [callExpr('round down', type, [value]), callExpr('round up', type, [value])] : undefined;
}
