import { constantExpr, type Expr } from '../../expr/expr.js';
import { mapWindowCall } from '../../functions/window/window-call.js';
import { BIGINT } from '../../types/sql-type.js';
import { columnFor } from '../computed.js';
import { describeAll } from '../describe.js';
import { type ColumnId, type Computed, extended, type SortKey, type WindowNode } from '../logical.js';
import { sortOrderOf, windowExprs } from '../window-node.js';
import { type Flow, inLayout, type SpecBuilder, withColumnsOf } from './flow.js';
import type { Lower } from './lower-join.js';
import { sortFlow } from './sort-flow.js';

/** Drops rows that the filter above the window would drop, before they are sorted. */
function addTopN(builder: SpecBuilder, flow: Flow, window: WindowNode, keys: readonly SortKey[]): Flow {
  const { partitionBy, topN } = window;
  if (!topN) return flow;
  const { limit, by } = topN;
  const columns = keys.map((key) => ({
    ...key,
    column: flow.layout.indexOf(key.id),
    type: builder.context.columns[key.id].type,
  }));
  const partition = columns.slice(0, partitionBy.length);
  const title = `PartitionTopN, ${limit} for each ${describeAll(builder.context, partitionBy) || 'input'}`;
  if (by === 'order')
    return flow.add({ kind: 'partitionTopN', title, partition, order: columns[partition.length], limit });
  return flow.gather().add({ kind: 'groupLimit', title, key: partition, limit: constantExpr(BigInt(limit), BIGINT) });
}

export function lowerWindow(builder: SpecBuilder, node: WindowNode, needed: ReadonlySet<ColumnId>, lower: Lower): Flow {
  const { context } = builder;
  const computed: Computed[] = [];
  const idOf = (expr: Expr): ColumnId => (expr.kind === 'column' ? expr.index : columnFor(context, computed, expr));
  const keys = sortOrderOf(node).map(({ expr, ...direction }) => ({ id: idOf(expr), ...direction }));
  const shared: ColumnId[] = [];
  const share = (expr: Expr): Expr => context.exprOf(shared[shared.push(idOf(expr)) - 1]);
  const calls = node.calls.map(({ id, call }) => ({ id, call: mapWindowCall(call, (expr) => expr, share) }));

  const { child, isPresorted, tieBreakers = [] } = node;
  const needsSort = keys.length > 0 && !isPresorted;
  const sortKeys = needsSort ? [...keys, ...tieBreakers] : keys;
  const kept = new Set(withColumnsOf(needed, windowExprs({ partitionBy: [], orderBy: [], calls })));
  for (const { id } of sortKeys) kept.add(id);
  const input = lower(extended(node.child, computed), kept);
  const partitionKeyCount = node.partitionBy.length;
  const sorted = needsSort
    ? sortFlow(builder, addTopN(builder, input, node, keys), sortKeys, kept, { partitionKeyCount })
    : input;
  const flow = sorted.project(sorted.layout.filter((id) => kept.has(id)));
  // A partition that is wider than those of the window below may span morsels.
  const slicedBy = !needsSort && child.kind === 'window' ? child.partitionBy.length : 1;
  if (partitionKeyCount === 0 || partitionKeyCount < slicedBy) flow.gather();

  const { layout } = flow;
  return flow.add(
    {
      kind: 'window',
      title: `Window ${calls.map(({ id }) => context.columns[id].name).join(', ')}`,
      key: keys.map(({ id }) => layout.indexOf(id)),
      partitionKeyCount,
      descending: node.orderBy[0]?.descending,
      shared: shared.map((id) => layout.indexOf(id)),
      calls: calls.map(({ call }) => mapWindowCall(call, (expr) => inLayout(expr, layout))),
    },
    [...layout, ...calls.map(({ id }) => id)],
  );
}
