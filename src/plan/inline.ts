import { type Expr, replaceColumns } from '../expr/expr.js';
import type { Computed } from './logical.js';
import type { PlanContext } from './plan-context.js';

/** The expression with each of the computed columns replaced by its definition. */
export function inline(context: PlanContext, expr: Expr, computed: readonly Computed[]): Expr {
  return replaceColumns(expr, (id) => computed.find((column) => column.id === id)?.expr ?? context.exprOf(id));
}
