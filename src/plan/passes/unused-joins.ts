import { columnUnder } from '../access/column-comparison.js';
import { hashKeysIn } from '../access/hash-keys.js';
import type { ColumnId, JoinNode, LogicalNode } from '../logical.js';
import type { PlanContext } from '../plan-context.js';
import { mapReadChildren, outputOf, readBy } from '../properties/columns.js';
import { uniqueKeysOf } from '../properties/keys.js';

function isUnused(join: JoinNode, read: ReadonlySet<ColumnId>): boolean {
  if (join.type !== 'left' || [...outputOf(join.right)].some((id) => read.has(id))) return false;
  const equated = hashKeysIn(join).keys.flatMap(({ right, matchesNull }) => (matchesNull ? [] : columnUnder(right)));
  return uniqueKeysOf(join.right).some((key) => key.every((id) => equated.includes(id)));
}

/** Drops the left joins that find at most one match of which nothing is read, as a query of a wide view leaves. */
export function dropUnusedJoins(_: PlanContext, root: LogicalNode, result: readonly ColumnId[]): LogicalNode {
  const visit = (node: LogicalNode, above: ReadonlySet<ColumnId>): LogicalNode => {
    if (node.kind === 'join' && isUnused(node, above)) return visit(node.left, above);
    return mapReadChildren(node, readBy(node, new Set(above)), visit);
  };
  return visit(root, new Set(result));
}
