import type { Expr } from '../expr/expr.js';
import { columnFor } from './computed.js';
import { type Branch, type Computed, extended, type LogicalNode } from './logical.js';
import type { PlanContext } from './plan-context.js';

/** The node with a column for each of the expressions. */
export function branchOf(context: PlanContext, node: LogicalNode, exprs: readonly Expr[]): Branch {
  const computed: Computed[] = [];
  const ids = exprs.map((expr) => (expr.kind === 'column' ? expr.index : columnFor(context, computed, expr)));
  return { node: extended(node, computed), ids };
}
