import type { ColumnId, LogicalNode, SortKey } from '../logical.js';
import { mapNodes } from '../logical.js';
import type { PlanContext } from '../plan-context.js';
import { groupKeysOf } from '../properties/keys.js';
import { sortOrderOf } from '../window-node.js';

function missingGroupKeys(rows: LogicalNode, sorted: readonly ColumnId[]): SortKey[] {
  return groupKeysOf(rows).flatMap((id) => (sorted.includes(id) ? [] : { id, descending: false, nullsFirst: false }));
}

/**
 * Adds the grouping keys to the order of groups that are limited or numbered. Groups come in an order that depends on
 * the threads, so without these a group could be on two pages of a result, or on none.
 */
export function breakTies(_: PlanContext, root: LogicalNode): LogicalNode {
  const withLimits = mapNodes(root, 'limit', (node) => {
    const { child: sort } = node;
    if (sort.kind !== 'sort') return node;
    const added = missingGroupKeys(
      sort.child,
      sort.keys.map(({ id }) => id),
    );
    return { ...node, child: { ...sort, keys: [...sort.keys, ...added] } };
  });
  return mapNodes(withLimits, 'window', (node) => {
    const sorted = sortOrderOf(node).flatMap(({ expr }) => (expr.kind === 'column' ? expr.index : []));
    return { ...node, tieBreakers: node.tieBreakers ?? missingGroupKeys(node.child, sorted) };
  });
}
