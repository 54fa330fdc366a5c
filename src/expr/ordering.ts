// Kernels compare nested values and collated texts by their bytes. So whatever needs their order, or their equality
// where equal values can differ, is given a key in their place. Other values are their own keys.

import { COLLATION_FUNCTIONS } from '../types/collation.js';
import { BLOB, collationOf, hasDistinctEquals, isNested, type SqlType, VARCHAR } from '../types/sql-type.js';
import { callExpr, type Expr } from './expr.js';

export const SORT_KEY = 'sort key';
export const KEYED = 'with sort key';
export const UNKEYED = 'without sort key';

export function needsKey(type: SqlType): boolean {
  return isNested(type) || collationOf(type) !== undefined;
}

export function sortKey(expr: Expr): Expr {
  if (isNested(expr.type)) return callExpr(SORT_KEY, BLOB, [expr]);
  const names = collationOf(expr.type)?.split('.') ?? [];
  return names.reduce((text, name) => callExpr(COLLATION_FUNCTIONS.get(name) as string, VARCHAR, [text]), expr);
}

export function equalityKey(expr: Expr): Expr {
  return hasDistinctEquals(expr.type) ? sortKey(expr) : expr;
}

/** Sorts as the value does, and holds it too, for what picks one value by its order. */
export function keyed(expr: Expr): Expr {
  if (!needsKey(expr.type)) return expr;
  return callExpr(KEYED, BLOB, isNested(expr.type) ? [expr] : [sortKey(expr), expr]);
}

/** Undoes `keyed` for a value of this type. */
export function unkeyed(expr: Expr, type: SqlType): Expr {
  return needsKey(type) ? callExpr(UNKEYED, type, [expr]) : expr;
}
