import type { Expr } from '../../expr/expr.js';
import { canFail } from '../../functions/properties.js';
import type { LogicalNode } from '../logical.js';
import { mapChildren } from '../logical.js';
import { partition } from '../partition.js';
import type { PlanContext } from '../plan-context.js';

/**
 * Conjuncts that can raise an error go last and keep their order, so that whatever guards one has been applied before
 * it.
 */
function inEvaluationOrder(conjuncts: readonly Expr[]): Expr[] {
  const [risky, safe] = partition(conjuncts, canFail);
  return [...safe, ...risky];
}

/** Puts the conjuncts of each filter and join in the order in which they are to be tested. */
export function orderConjuncts(context: PlanContext, root: LogicalNode): LogicalNode {
  const node = mapChildren(root, (child) => orderConjuncts(context, child));
  if (node.kind === 'filter') return { ...node, conjuncts: inEvaluationOrder(node.conjuncts) };
  if (node.kind !== 'join') return node;
  const probe = node.probe && { ...node.probe, residual: inEvaluationOrder(node.probe.residual) };
  return { ...node, conditions: inEvaluationOrder(node.conditions), probe };
}
