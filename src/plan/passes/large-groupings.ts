import type { AggregateNode, LogicalNode } from '../logical.js';
import { mapNodes } from '../logical.js';
import type { PlanContext } from '../plan-context.js';
import { distinctCountOfExpr } from '../properties/distinct-count.js';
import { estimateRows } from '../properties/row-count.js';

/** Setting up the partitions costs as much as they save on this many morsels of rows. */
const MIN_MORSELS_OF_ROWS = 4;

/** The keys are looked at first, since an estimate of the rows may have to test a sample. */
function isLarge(context: PlanContext, { child, keys }: AggregateNode): boolean {
  const { morsel_rows } = context.request.settings;
  const groups = keys.reduce((product, { expr }) => product * distinctCountOfExpr(context, expr), 1);
  return groups > morsel_rows && estimateRows(context, child) >= MIN_MORSELS_OF_ROWS * morsel_rows;
}

/** Marks the groupings that are expected to have rows enough to repay an early turn to the partitioned table. */
export function markLargeGroupings(context: PlanContext, root: LogicalNode): LogicalNode {
  return mapNodes(root, 'aggregate', (node) => (isLarge(context, node) ? { ...node, isLarge: true } : node));
}
