// The plans from which states are built.

import { castTo } from '../../expr/coercion.js';
import { callExpr, constantExpr } from '../../expr/expr.js';
import { aggregateCall } from '../../functions/aggregate/bind-call.js';
import { WIDE_TOTAL } from '../../functions/aggregate/sums.js';
import { topRowsAt } from '../../operators/watch/depth.js';
import type { KeptLayout, KeptState } from '../../operators/watch/kept-layout.js';
import type { TopN } from '../../operators/watch/kept-top.js';
import { BIGINT, INTEGER, isBoolean, isDecimal, isInteger, widthOf } from '../../types/sql-type.js';
import { branchOf } from '../branch-of.js';
import { copyOf } from '../computed.js';
import { Grouping } from '../grouping.js';
import type { Branch, LogicalNode } from '../logical.js';
import type { PlanContext } from '../plan-context.js';
import { estimateRows } from '../properties/row-count.js';

/** With fewer rows for each group, finding every group twice costs more than the query's own grouping saves. */
const MIN_ROWS_PER_GROUP = 8;

export function leadingRowsOf({ node, ids }: Branch, { order, wanted }: TopN, depth: number): Branch {
  const keys = order.map(({ column, ...direction }) => ({ id: ids[column], ...direction }));
  const child: LogicalNode = keys.length > 0 ? { kind: 'sort', child: node, keys } : node;
  return { node: { kind: 'limit', child, limit: constantExpr(BigInt(topRowsAt(depth, wanted)), BIGINT) }, ids };
}

/**
 * Counts and exact sums lose nothing in an ordinary grouping, which runs on every thread and may move below joins. This
 * gives its plan, with the columns that `KeptGroups.addTotals` takes, if the layout has no other states.
 */
export function totalsOf(context: PlanContext, { node, ids }: Branch, layout: KeptLayout): Branch | undefined {
  const { states } = layout.allRows;
  const isPlain = ({ retractable: { kind }, column }: KeptState): boolean => {
    const { type } = context.columns[ids[column]];
    const hasDigits = isBoolean(type) || isDecimal(type) || (isInteger(type) && widthOf(type) <= 8);
    return kind === 'nulls' || (kind === 'sum' && hasDigits);
  };
  if (layout.distinctPairs.length > 0 || !states.every(isPlain)) return undefined;
  const grouping = new Grouping(context);
  const keys = ids.slice(0, layout.keyCount).map((id) => copyOf(context, grouping.keys, context.exprOf(id)));
  const rows = grouping.addAggregate(aggregateCall('count', [], false));
  const totals = states.map(({ retractable, column }) => {
    const value = context.exprOf(ids[column]);
    if (retractable.kind === 'nulls')
      return callExpr('-', BIGINT, [rows, grouping.addAggregate(aggregateCall('count', [value], false))]);
    return grouping.addAggregate(
      aggregateCall(WIDE_TOTAL, [isBoolean(value.type) ? castTo(value, INTEGER) : value], false),
    );
  });
  const groups = grouping.over(node);
  if (keys.length > 0 && estimateRows(context, groups) * MIN_ROWS_PER_GROUP > estimateRows(context, node))
    return undefined;
  return branchOf(context, groups, [...keys.map((id) => context.exprOf(id)), rows, ...totals]);
}
