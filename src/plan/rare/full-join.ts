import { compare } from '../../expr/conditions.js';
import type { Expr } from '../../expr/expr.js';
import { Grouping } from '../grouping.js';
import type { JoinNode, LogicalNode } from '../logical.js';
import type { PlanContext } from '../plan-context.js';
import { isCorrelated, outputOf } from '../properties/columns.js';
import { numbered } from './steps.js';

/**
 * A full join whose conditions have a subquery that reads both sides. `filter` applies the conditions, which finds the
 * numbers of the rows that match, and the sides are then joined through those.
 */
export function fullJoinOnSubqueries(
  context: PlanContext,
  join: JoinNode,
  filter: (pairs: LogicalNode) => LogicalNode,
  at: number,
): LogicalNode {
  if (isCorrelated(join.left) || isCorrelated(join.right))
    throw context.error('UNSUPPORTED', 'A subquery in the ON of a correlated FULL JOIN cannot use both its sides', at);
  const [left, right] = [join.left, join.right].map((side): { node: LogicalNode; number: Expr } => {
    const { node, number } = numbered(context, side, at);
    const ids = [...outputOf(node)];
    return { node: { kind: 'shared', plan: { name: 'numbered rows', node, ids }, ids }, number };
  });
  const matches = new Grouping(context);
  for (const { number } of [left, right]) matches.addKey(number);
  const pairs = matches.over(
    filter({ kind: 'join', type: 'inner', left: left.node, right: right.node, conditions: [] }),
  );
  const [onLeft, onRight] = [left, right].map(({ number }, side) => [
    compare('=', number, context.exprOf(matches.keys[side].id)),
  ]);
  const padded: LogicalNode = { kind: 'join', type: 'left', left: left.node, right: pairs, conditions: onLeft };
  return { kind: 'join', type: 'full', left: padded, right: right.node, conditions: onRight };
}
