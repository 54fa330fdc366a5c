import type { AggregateCall } from '../../functions/aggregate/aggregate-call.js';
import { columnFor, sameExprs } from '../computed.js';
import type { AggregateNode, Computed, LogicalNode } from '../logical.js';
import { mapNodes } from '../logical.js';
import type { PlanContext } from '../plan-context.js';

/**
 * Groups are combined in parallel, but one group's distinct values are not. So where there are no keys and only one
 * DISTINCT argument is aggregated, its values are made the groups of a first aggregation.
 */
function withDistinctFirst(context: PlanContext, node: AggregateNode): AggregateNode {
  const { child, keys, aggregates } = node;
  if (keys.length > 0 || aggregates.length === 0) return node;
  const { args } = aggregates[0].call;
  const isAlike = (call: AggregateCall): boolean => call.distinct && !call.order && sameExprs(call.args, args);
  if (args.length !== 1 || !aggregates.every(({ call }) => isAlike(call))) return node;
  const values: Computed[] = [];
  const value = context.exprOf(columnFor(context, values, args[0]));
  return {
    ...node,
    child: { kind: 'aggregate', child, keys: values, aggregates: [] },
    aggregates: aggregates.map(({ id, call }) => ({ id, call: { ...call, args: [value], distinct: false } })),
  };
}

export function distinctFirst(context: PlanContext, root: LogicalNode): LogicalNode {
  return mapNodes(root, 'aggregate', (node) => withDistinctFirst(context, node));
}
