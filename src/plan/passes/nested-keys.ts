// Operators sort and group nested values by their bytes. This pass gives them keys in the place of those values.

import { equalityKey, sortKey } from '../../expr/ordering.js';
import { aggregateCall } from '../../functions/aggregate/bind-call.js';
import { columnFor, copyOf } from '../computed.js';
import {
  type AggregateNode,
  type Computed,
  extended,
  type LogicalNode,
  mapChildren,
  type SortNode,
} from '../logical.js';
import type { PlanContext } from '../plan-context.js';

function sortedByKeys(context: PlanContext, node: SortNode): SortNode {
  const computed: Computed[] = [];
  const keys = node.keys.map((key) => {
    const expr = sortKey(context.exprOf(key.id));
    return expr.kind === 'column' ? key : { ...key, id: columnFor(context, computed, expr) };
  });
  return computed.length === 0 ? node : { ...node, keys, child: extended(node.child, computed) };
}

/** A group's value is then that of any of its rows. */
function groupedByKeys(context: PlanContext, node: AggregateNode): AggregateNode {
  const replaced = node.keys.filter(({ expr }) => equalityKey(expr) !== expr);
  if (replaced.length === 0) return node;
  const keys = node.keys.filter((key) => !replaced.includes(key));
  for (const { expr } of replaced) copyOf(context, keys, sortKey(expr));
  const values = replaced.map(({ id, expr }) => ({ id, call: aggregateCall('any_value', [expr], false) }));
  return { ...node, keys, aggregates: [...node.aggregates, ...values] };
}

export function keyNestedValues(context: PlanContext, root: LogicalNode): LogicalNode {
  const node = mapChildren(root, (child) => keyNestedValues(context, child));
  if (node.kind === 'sort') return sortedByKeys(context, node);
  if (node.kind === 'aggregate') return groupedByKeys(context, node);
  if (node.kind !== 'window') return node;
  const orderBy = node.orderBy.map((ordering) => ({ ...ordering, expr: sortKey(ordering.expr) }));
  return { ...node, partitionBy: node.partitionBy.map(equalityKey), orderBy };
}
