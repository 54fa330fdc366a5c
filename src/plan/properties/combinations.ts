import { isClustered } from '../../storage/statistics.js';
import type { ColumnId, LogicalNode } from '../logical.js';
import { scanUnder } from '../logical.js';
import type { PlanContext } from '../plan-context.js';
import { allowedCountOf } from './allowed-values.js';
import { distinctCountOf } from './distinct-count.js';

/** How many different values turn up in `drawCount` random draws from `valueCount` values. */
export function distinctDraws(valueCount: number, drawCount: number): number {
  return valueCount >= drawCount * drawCount
    ? drawCount
    : Math.max(1, -valueCount * Math.expm1(-drawCount / valueCount));
}

function valueCountOf(context: PlanContext, node: LogicalNode, id: ColumnId, rowCount: number): number {
  const all = distinctCountOf(context, id);
  const scan = scanUnder(node);
  if (!scan || rowCount >= scan.table.rowCount || all === Infinity)
    return Math.min(all, allowedCountOf(context, node, id));
  // Part of a table is mostly a run of neighbouring rows, which hold few of the values of a clustered column.
  const { table, ids } = scan;
  const isRun = all * 2 > table.rowCount || isClustered(context.request.heap, table, ids.indexOf(id));
  return Math.min(isRun ? Math.ceil((all * rowCount) / table.rowCount) : all, allowedCountOf(context, node, id));
}

/** Estimates how many combinations of values these columns have in `rowCount` of the node's rows. */
export function combinationCountOf(
  context: PlanContext,
  node: LogicalNode,
  ids: readonly ColumnId[],
  rowCount: number,
): number {
  const product = ids.reduce((count, id) => count * valueCountOf(context, node, id, rowCount), 1);
  return Math.max(1, Math.min(product, rowCount));
}
