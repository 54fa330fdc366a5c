import { compare } from '../../expr/conditions.js';
import { type Expr, replaceColumns } from '../../expr/expr.js';
import { isWholePartition, type WindowCall } from '../../functions/window/window-call.js';
import { columnFor } from '../computed.js';
import type { AggregateNode, Computed, LogicalNode, SharedPlan, WindowNode } from '../logical.js';
import { extended, mapNodes } from '../logical.js';
import type { PlanContext } from '../plan-context.js';
import { outputOf } from '../properties/columns.js';
import { groupKeysOf } from '../properties/keys.js';
import { leavesSortedBy } from '../properties/order.js';
import { estimateRows } from '../properties/row-count.js';
import { sortOrderOf } from '../window-node.js';

/** Sorting this many chunks costs about as much as starting the pipelines of a grouping and a join. */
const MIN_CHUNKS = 2;

function isWorthGrouping(context: PlanContext, window: WindowNode): boolean {
  const { child, partitionBy, orderBy } = window;
  if (partitionBy.length === 0 || orderBy.length > 0) return false;
  if (child.kind === 'window' && leavesSortedBy(child, sortOrderOf(window))) return false;
  // A join would hide the keys of groups from the pass that breaks their ties.
  if (groupKeysOf(child).length > 0) return false;
  return estimateRows(context, child) > MIN_CHUNKS * context.request.settings.chunk_rows;
}

function aggregatesOf({ calls }: WindowNode): AggregateNode['aggregates'] | undefined {
  const suits = ({ aggregate, frame }: WindowCall): boolean => !aggregate?.order && isWholePartition(frame, false);
  const aggregates = calls.flatMap(({ id, call }) =>
    call.aggregate && suits(call) ? { id, call: call.aggregate } : [],
  );
  return aggregates.length === calls.length ? aggregates : undefined;
}

/** The rows are kept, since they are read twice and may be costly or volatile. */
function joinWithGroups(context: PlanContext, window: WindowNode, calls: AggregateNode['aggregates']): LogicalNode {
  const computed: Computed[] = [];
  const rowKeys = window.partitionBy.map((expr) =>
    expr.kind === 'column' ? expr : context.exprOf(columnFor(context, computed, expr)),
  );
  const node = extended(window.child, computed);
  const plan: SharedPlan = { name: 'window input', node, ids: [...outputOf(node)] };
  const copies = new Map(plan.ids.map((id) => [id, context.addColumn(context.columns[id])]));
  const overCopies = (expr: Expr): Expr => replaceColumns(expr, (id) => context.exprOf(copies.get(id) ?? id));
  const keys: Computed[] = [];
  const conditions = rowKeys.map((key): Expr => {
    const groupKey = context.exprOf(columnFor(context, keys, overCopies(key)));
    return compare('IS NOT DISTINCT FROM', key, groupKey);
  });
  const right: AggregateNode = {
    kind: 'aggregate',
    child: { kind: 'shared', plan, ids: [...copies.values()] },
    keys,
    aggregates: calls.map(({ id, call }) => ({ id, call: { ...call, args: call.args.map(overCopies) } })),
  };
  // Every row has its group. As a left join it stays where it is, and the groups fill its hash table.
  return { kind: 'join', type: 'left', left: { kind: 'shared', plan, ids: plan.ids }, right, conditions };
}

/** Replaces a window whose calls all aggregate whole partitions with a grouping and a join, which need no sort. */
export function groupPartitions(context: PlanContext, root: LogicalNode): LogicalNode {
  return mapNodes(root, 'window', (window) => {
    const calls = aggregatesOf(window);
    return calls && isWorthGrouping(context, window) ? joinWithGroups(context, window, calls) : window;
  });
}
