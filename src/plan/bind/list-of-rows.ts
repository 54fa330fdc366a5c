import { coalesce } from '../../expr/conditions.js';
import { constantExpr } from '../../expr/expr.js';
import { aggregateCall } from '../../functions/aggregate/bind-call.js';
import { type ColumnId, extended, type LogicalNode } from '../logical.js';
import type { PlanContext } from '../plan-context.js';

/** `ARRAY(query)`: one row, with a list of the column's values in their order. Without rows the list is empty. */
export function listOfRows(
  context: PlanContext,
  child: LogicalNode,
  column: ColumnId,
): { readonly node: LogicalNode; readonly id: ColumnId } {
  const call = { ...aggregateCall('list', [context.exprOf(column)], false), order: [] };
  const [found, id] = ['list', 'array'].map((name) => context.addColumn({ name, type: call.type }));
  const listed: LogicalNode = { kind: 'aggregate', child, keys: [], aggregates: [{ id: found, call }] };
  return { node: extended(listed, [{ id, expr: coalesce([context.exprOf(found), constantExpr([], call.type)]) }]), id };
}
