import { constantExpr } from '../../expr/expr.js';
import { BIGINT } from '../../types/sql-type.js';
import { exprsOf, givesPairs, type LogicalNode, mapChildren } from '../logical.js';
import type { PlanContext } from '../plan-context.js';
import { outputOf } from '../properties/columns.js';
import { isConstant } from './simplify.js';

function keepsNoRow(node: LogicalNode): boolean {
  if (node.kind === 'limit') return node.limit !== undefined && isConstant(node.limit, 0n) && !node.offset;
  // A scan directly under a filter that passes nothing reads nothing anyway.
  if (node.kind !== 'filter' || node.child.kind === 'scan') return false;
  return node.conjuncts.some((conjunct) => isConstant(conjunct, 0) || isConstant(conjunct, null));
}

/** Drops the plan under a `LIMIT 0` or a filter that is never true, and stops an uncorrelated `EXISTS` at its first row. */
export function endEarly(context: PlanContext, original: LogicalNode): LogicalNode {
  if (keepsNoRow(original)) return { kind: 'values', rows: [], ids: [...outputOf(original)] };
  const node = mapChildren(original, (child) => endEarly(context, child));
  if (node.kind !== 'join' || givesPairs(node.type) || exprsOf(node).length > 0) return node;
  return { ...node, right: { kind: 'limit', child: node.right, limit: constantExpr(1n, BIGINT) } };
}
