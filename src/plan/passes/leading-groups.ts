import type { AggregateCall } from '../../functions/aggregate/aggregate-call.js';
import { aggregateNamed } from '../../functions/aggregate/bind-call.js';
import type { RowWindow } from '../../operators/limit.js';
import type { LogicalNode, SortKey } from '../logical.js';
import { mapNodes } from '../logical.js';
import type { PlanContext } from '../plan-context.js';
import { isNodeVolatile, nodeCanFail } from '../properties/failure.js';

type LimitNode = LogicalNode & { kind: 'limit' };

/** A limit without an order may take any groups. Up to this many, choosing the least costs next to nothing. */
const MAX_UNORDERED_GROUPS = 4096n;

/** Whether the result over some of a group's rows raises no error. */
function isSafeInPart({ name, args }: AggregateCall): boolean {
  const twoSteps = aggregateNamed(name).inTwoSteps?.(args.at(0)?.type);
  return twoSteps !== undefined && !twoSteps.canFail && !twoSteps.hasWiderParts;
}

/** The node with its grouping told of the order, or nothing if a group that lacks rows could do harm there. */
function withLeading(node: LogicalNode, keys: readonly SortKey[], window: RowWindow): LogicalNode | undefined {
  if (node.kind === 'extend') {
    const child = nodeCanFail(node) ? undefined : withLeading(node.child, keys, window);
    return child && { ...node, child };
  }
  if (node.kind !== 'aggregate' || !node.aggregates.every(({ call }) => isSafeInPart(call))) return undefined;
  const end = keys.findIndex(({ id }) => !node.keys.some((key) => key.id === id));
  const order = end < 0 ? keys : keys.slice(0, end);
  return order.length > 0 ? { ...node, leading: { order, window } } : undefined;
}

function isFew({ limit, offset }: RowWindow): boolean {
  const ends = offset ? [limit, offset] : [limit];
  return ends.every(
    (end) => end?.kind === 'constant' && typeof end.value === 'bigint' && end.value <= MAX_UNORDERED_GROUPS,
  );
}

/** The top-N of `rows` by these keys, or by any if there are none. What the keys do not need is computed after it. */
function topGroups(limit: LimitNode, rows: LogicalNode, keys?: readonly SortKey[]): LogicalNode | undefined {
  const wanted = { limit: limit.limit, offset: limit.offset };
  if (rows.kind === 'extend' && !rows.computed.some(({ id }) => keys?.some((key) => key.id === id))) {
    const child = isNodeVolatile(rows) ? undefined : topGroups(limit, rows.child, keys);
    return child && { ...rows, child };
  }
  if (!keys) {
    if (rows.kind !== 'aggregate') return undefined;
    if (rows.aggregates.length === 0) return { ...limit, child: { ...rows, leading: { order: [], window: wanted } } };
    if (!rows.isLarge || !isFew(wanted)) return undefined;
    const ascending = rows.keys.map(({ id }) => ({ id, descending: false, nullsFirst: false }));
    return topGroups(limit, rows, ascending);
  }
  const child = withLeading(rows, keys, wanted);
  return child && { ...limit, child: { kind: 'sort', child, keys } };
}

/** Tells a grouping of a top-N by its keys, so that it can drop the rows of groups that come too late in that order. */
export function markLeadingGroups(_: PlanContext, root: LogicalNode): LogicalNode {
  return mapNodes(root, 'limit', (node) => {
    const { child, limit } = node;
    if (!limit) return node;
    return (child.kind === 'sort' ? topGroups(node, child.child, child.keys) : topGroups(node, child)) ?? node;
  });
}
