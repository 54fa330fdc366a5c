import { describeExpr } from '../expr/describe.js';
import type { Expr } from '../expr/expr.js';
import type { PlanContext } from './plan-context.js';

/** An expression of a logical plan, for `EXPLAIN`. */
export function describeIn(context: PlanContext, expr: Expr): string {
  return describeExpr(expr, (id) => context.columns[id].name);
}

export function describeAll(context: PlanContext, exprs: readonly Expr[], separator = ', '): string {
  return exprs.map((expr) => describeIn(context, expr)).join(separator);
}
