import { hashKeysIn, sidesOf } from '../access/hash-keys.js';
import type { ColumnId, JoinNode, LogicalNode } from '../logical.js';
import { mapNodes } from '../logical.js';
import type { PlanContext } from '../plan-context.js';
import { distinctCountOf } from '../properties/distinct-count.js';
import { estimateRows } from '../properties/row-count.js';

/**
 * A probe by a nearly unique column finds about one row, which costs less than handing the outer row to another thread.
 */
function isNearlyUnique(context: PlanContext, id: ColumnId): boolean {
  const { origin } = context.columns[id];
  return origin !== undefined && distinctCountOf(context, id) * 2 > origin.table.rowCount;
}

function isCostly(context: PlanContext, join: JoinNode): boolean {
  if (join.probe) return true;
  const { build } = sidesOf(join);
  return !hashKeysIn(join).keys.some(({ [build]: key }) => key.kind === 'column' && isNearlyUnique(context, key.index));
}

/** Marks the joins and the unions that have enough work for each chunk to be worth handing chunks to other threads. */
export function dealChunks(context: PlanContext, root: LogicalNode): LogicalNode {
  const { shared_scan, morsel_rows } = context.request.settings;
  const withUnions = mapNodes(root, 'union', (node) => ({
    ...node,
    isDealt: shared_scan === 'auto' ? estimateRows(context, node) > morsel_rows : shared_scan === 'on',
  }));
  return mapNodes(withUnions, 'join', (node) => ({ ...node, isCostly: isCostly(context, node) }));
}
