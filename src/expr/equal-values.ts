import { hasDistinctEquals } from '../types/sql-type.js';
import type { Expr } from './expr.js';

/**
 * Whether the expression may give different results for equal values of a key, as `1 / x` does for 0.0 and -0.0, and
 * `day(x)` for 1 day and 24 hours. Such an expression cannot move past a step that treats equal keys as one.
 */
export function tellsEqualsApart(expr: Expr, isKey: (part: Expr) => boolean): boolean {
  if (isKey(expr)) return hasDistinctEquals(expr.type);
  const onlyCompares = expr.kind === 'compare' || expr.kind === 'in' || expr.kind === 'isNull';
  return expr.args.some((arg) => !(onlyCompares && isKey(arg)) && tellsEqualsApart(arg, isKey));
}

/** Answers as `tellsEqualsApart` does, where the keys are these columns. */
export function tellsColumnEqualsApart(expr: Expr, columns: ReadonlySet<number>): boolean {
  return tellsEqualsApart(expr, (part) => part.kind === 'column' && columns.has(part.index));
}
