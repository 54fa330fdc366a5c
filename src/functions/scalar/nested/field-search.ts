// Finds a value among the fields of a TUPLE. Both are computed once for each field.

import { haveCommonType } from '../../../expr/coercion.js';
import { caseWhen, compare, isNull, not, unlessNull } from '../../../expr/conditions.js';
import { constantExpr, type Expr } from '../../../expr/expr.js';
import { fieldExprs } from '../../../expr/nested.js';
import { INTEGER } from '../../../types/sql-type.js';

export function valuesOf(struct: Expr): Expr[] {
  return fieldExprs(struct).map(({ expr }) => expr);
}

/** A field whose type has nothing in common with that of the value cannot hold it. */
export function positionIn(tuple: Expr, wanted: Expr): Expr {
  const branches = valuesOf(tuple).flatMap((field, index) =>
    haveCommonType(field.type, wanted.type)
      ? { when: compare('IS NOT DISTINCT FROM', field, wanted), result: constantExpr(index + 1, INTEGER) }
      : [],
  );
  return branches.length > 0 ? unlessNull(tuple, caseWhen(branches)) : constantExpr(null, INTEGER);
}

export function hasField(tuple: Expr, wanted: Expr): Expr {
  return unlessNull(tuple, unlessNull(wanted, not(isNull(positionIn(tuple, wanted)))));
}
