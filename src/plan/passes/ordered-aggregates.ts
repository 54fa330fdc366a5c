import { caseWhen, compare } from '../../expr/conditions.js';
import { constantExpr, type Expr } from '../../expr/expr.js';
import type { OrderKey } from '../../functions/aggregate/aggregate-call.js';
import { orderingOf, withFilter } from '../../functions/aggregate/bind-call.js';
import { INTEGER } from '../../types/sql-type.js';
import { columnFor, sameExpr } from '../computed.js';
import { type AggregateNode, type Computed, extended, type LogicalNode, mapNodes } from '../logical.js';
import type { PlanContext } from '../plan-context.js';

type Ordering = readonly OrderKey[];

function sameOrdering(left: Ordering, right: Ordering): boolean {
  const sameKey = ({ expr, descending, nullsFirst }: OrderKey, other: OrderKey): boolean =>
    sameExpr(expr, other.expr) && descending === other.descending && nullsFirst === other.nullsFirst;
  return left.length === right.length && left.every((key, index) => sameKey(key, right[index]));
}

/**
 * Sorts the rows for aggregates that have an `ORDER BY`. Where they want different orders, each row comes once for each
 * order. A copy has only the sort keys of its own order, and only the aggregates of that order see it.
 */
function withSortedInput(context: PlanContext, node: AggregateNode): AggregateNode {
  if (!node.aggregates.some(({ call }) => call.order?.length)) return node;
  const orderings: Ordering[] = [];
  const copies = node.aggregates.map(({ call }) => {
    if (!call.order) return 0;
    const ordering = orderingOf(call);
    const known = orderings.findIndex((other) => sameOrdering(other, ordering));
    return known < 0 ? orderings.push(ordering) - 1 : known;
  });

  let { child } = node;
  let isCopy: ((copy: number) => Expr) | undefined;
  if (orderings.length > 1) {
    const id = context.addColumn({ name: 'ordering', type: INTEGER });
    const rows = orderings.map((_, copy) => [constantExpr(copy, INTEGER)]);
    const right: LogicalNode = { kind: 'values', rows, ids: [id] };
    child = { kind: 'join', type: 'inner', method: 'hash', left: child, right, conditions: [] };
    isCopy = (copy) => compare('=', context.exprOf(id), rows[copy][0]);
  }
  const computed: Computed[] = [];
  const keys = orderings.flatMap((ordering, copy) =>
    ordering.map(({ expr, descending, nullsFirst }) => {
      const key = isCopy ? caseWhen([{ when: isCopy(copy), result: expr }]) : expr;
      return { id: key.kind === 'column' ? key.index : columnFor(context, computed, key), descending, nullsFirst };
    }),
  );
  const aggregates = node.aggregates.map(({ id, call }, index) => {
    const args = call.args.slice(0, call.args.length - (call.order?.length ?? 0));
    const sorted = { ...call, args, order: call.order && [] };
    return { id, call: isCopy ? withFilter(sorted, isCopy(copies[index])) : sorted };
  });
  return { ...node, child: { kind: 'sort', child: extended(child, computed), keys }, aggregates };
}

export function sortForAggregates(context: PlanContext, root: LogicalNode): LogicalNode {
  return mapNodes(root, 'aggregate', (node) => withSortedInput(context, node));
}
