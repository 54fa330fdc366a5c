import { columnsOfAll, type Expr } from '../../expr/expr.js';
import { type ColumnId, filtered, type JoinNode, type LogicalNode } from '../logical.js';
import { partition } from '../partition.js';
import type { PlanContext } from '../plan-context.js';
import { mapReadChildren, outputOf, readBy } from '../properties/columns.js';
import { failOnNull } from '../properties/nulls.js';

/** The filter over an anti join, if it keeps just the unmatched rows and nothing else reads the right side. */
function overAntiJoin(
  join: JoinNode,
  conjuncts: readonly Expr[],
  above: ReadonlySet<ColumnId>,
): LogicalNode | undefined {
  const rightIds = outputOf(join.right);
  const meansUnmatched = ({ kind, args: [operand] }: Expr): boolean =>
    kind === 'isNull' &&
    operand.kind === 'column' &&
    rightIds.has(operand.index) &&
    failOnNull(join.conditions, operand.index);
  const [tests, others] = partition(conjuncts, meansUnmatched);
  const read = columnsOfAll(others, new Set(above));
  if (tests.length === 0 || [...rightIds].some((id) => read.has(id))) return undefined;
  return filtered({ ...join, type: 'anti' }, others);
}

/** Makes anti joins of `LEFT JOIN ... WHERE right.key IS NULL`, which need only one match and make no pairs. */
export function makeAntiJoins(_: PlanContext, root: LogicalNode, result: readonly ColumnId[]): LogicalNode {
  const visit = (original: LogicalNode, above: ReadonlySet<ColumnId>): LogicalNode => {
    const node =
      original.kind === 'filter' && original.child.kind === 'join' && original.child.type === 'left'
        ? (overAntiJoin(original.child, original.conjuncts, above) ?? original)
        : original;
    return mapReadChildren(node, readBy(node, new Set(above)), visit);
  };
  return visit(root, new Set(result));
}
