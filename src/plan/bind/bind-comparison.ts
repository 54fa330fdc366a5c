// Comparisons, whose operands may be row values.

import { castTo, unifyForComparison } from '../../expr/coercion.js';
import { compare, conjunction, inList } from '../../expr/conditions.js';
import { type Expr, isVolatile } from '../../expr/expr.js';
import { sortKey } from '../../expr/ordering.js';
import { compareRows, isRow } from '../../expr/row-values.js';
import { call } from '../../functions/scalar/call.js';
import { WITHIN } from '../../functions/scalar/conditional.js';
import { commonCollated } from '../../types/collation.js';
import { isPlainText } from '../../types/sql-type.js';
import type { Comparison } from '../../wasm/vector-operations.js';

export function compareOperands(operator: Comparison, left: Expr, right: Expr): Expr {
  return (isRow(left) && isRow(right) ? compareRows : compare)(operator, left, right);
}

export function between([given, low, high]: readonly Expr[]): Expr {
  // The collation of one bound holds for the other too.
  const collated = isPlainText(given.type) && commonCollated([given.type, low.type, high.type]);
  const operand = collated ? castTo(given, collated) : given;
  if (isVolatile(operand)) return call(WITHIN, unifyForComparison([operand, low, high], false).map(sortKey));
  return conjunction('and', [compareOperands('>=', operand, low), compareOperands('<=', operand, high)]);
}

export function among([operand, ...list]: readonly Expr[]): Expr {
  if (![operand, ...list].every(isRow)) return inList(operand, list);
  const equalities = list.map((item) => compareRows('=', operand, item));
  // An IN list for each field is implied, and key ranges and stored columns can test those lists.
  const byField = operand.args.flatMap((field, index) => {
    const values = list.map(({ args }) => args[index]);
    const isPlain =
      field.kind === 'column' && values.every((value) => value.kind === 'constant' && value.value !== null);
    return isPlain && list.length > 1 ? inList(field, values) : [];
  });
  return conjunction('and', [...byField, conjunction('or', equalities)]);
}
