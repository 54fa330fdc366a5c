import { chooseKeyRanges } from '../../access/index-match.js';
import type { ColumnId, LogicalNode, ScanNode } from '../../logical.js';
import type { PlanContext } from '../../plan-context.js';
import { outputOf } from '../../properties/columns.js';
import { sourceOf } from '../../properties/order.js';
import { estimateRows } from '../../properties/row-count.js';

/** A way to make one side of a join. */
export interface CostedPlan {
  readonly node: LogicalNode;
  readonly rowCount: number;
  /** The cost is in nanoseconds, roughly. Work that every choice has to do is left out. */
  readonly cost: number;
  readonly hasColumn: (id: ColumnId) => boolean;
  /** The table whose scan starts its last pipeline. Runtime filters can reach that, and the rows keep its order. */
  readonly source?: ScanNode;
}

/** Filters run by SIMD on narrow columns. */
const SCANNED_ROW_COST = 0.4;
const SELECTED_ROW_COST = 1;

function scannedRowsOf(context: PlanContext, node: LogicalNode): number {
  if (node.kind !== 'filter' || node.child.kind !== 'scan') return 0;
  return chooseKeyRanges(context, node.child, node.conjuncts)?.rowCount ?? node.child.table.rowCount;
}

export function costInput(context: PlanContext, node: LogicalNode): CostedPlan {
  const rowCount = estimateRows(context, node);
  const ids = outputOf(node);
  const cost = scannedRowsOf(context, node) * SCANNED_ROW_COST + rowCount * SELECTED_ROW_COST;
  return { node, rowCount, cost, hasColumn: (id) => ids.has(id), source: sourceOf(node) };
}
