// Kernels compare nested values by their bytes. So whatever needs their order, or their equality where equal values can
// differ, is given a key in their place. Other values are their own keys.

import { BLOB, hasDistinctEquals, isNested, type SqlType } from '../types/sql-type.js';
import { callExpr, type Expr } from './expr.js';

export const SORT_KEY = 'sort key';
export const KEYED = 'with sort key';
export const UNKEYED = 'without sort key';

export function sortKey(expr: Expr): Expr {
  return isNested(expr.type) ? callExpr(SORT_KEY, BLOB, [expr]) : expr;
}

export function equalityKey(expr: Expr): Expr {
  return hasDistinctEquals(expr.type) ? sortKey(expr) : expr;
}

/** Sorts as the value does, and holds it too, for what picks one value by its order. */
export function keyed(expr: Expr): Expr {
  return isNested(expr.type) ? callExpr(KEYED, BLOB, [expr]) : expr;
}

/** Undoes `keyed` for a value of this type. */
export function unkeyed(expr: Expr, type: SqlType): Expr {
  return isNested(type) ? callExpr(UNKEYED, type, [expr]) : expr;
}
