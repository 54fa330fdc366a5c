import { constantExpr, isVolatile } from '../../expr/expr.js';
import { BIGINT } from '../../types/sql-type.js';
import { branchOf } from '../branch-of.js';
import { columnFor, copyOf } from '../computed.js';
import { Grouping } from '../grouping.js';
import type { AggregateNode, Branch, ColumnId, Computed, LogicalNode } from '../logical.js';
import { extended } from '../logical.js';
import type { PlanContext } from '../plan-context.js';
import { isCorrelated, outputOf } from '../properties/columns.js';

/** `grouping(...)`: a bit for each of these keys, the last the lowest, which is set where a row is not grouped by it. */
export interface GroupingMask {
  readonly id: ColumnId;
  readonly keys: readonly ColumnId[];
}

/** The rows of the node grouped by each set of its keys in turn. Its input is computed once, unless it is correlated. */
export function overGroupingSets(
  context: PlanContext,
  node: AggregateNode,
  sets: readonly (readonly ColumnId[])[],
  masks: readonly GroupingMask[],
): LogicalNode {
  const computed: Computed[] = [];
  const keys = node.keys.map(({ id, expr }) => ({ id, expr: context.exprOf(copyOf(context, computed, expr)) }));
  // Each set must see the same value of a volatile argument.
  const calls = node.aggregates.map(({ call }) => ({
    ...call,
    args: call.args.map((arg) => (isVolatile(arg) ? context.exprOf(columnFor(context, computed, arg)) : arg)),
  }));
  const input = extended(node.child, computed);
  const ids = [...outputOf(input)];
  const child: LogicalNode = isCorrelated(input)
    ? input
    : { kind: 'shared', plan: { name: 'rows to group', node: input, ids }, ids };
  const branches = sets.map((set): Branch => {
    const grouping = new Grouping(context);
    const keyValues = keys.map(({ id, expr }) =>
      set.includes(id) ? context.exprOf(copyOf(context, grouping.keys, expr)) : constantExpr(null, expr.type),
    );
    const results = calls.map((call) => grouping.addAggregate(call));
    const bitsOf = ({ keys }: GroupingMask): bigint =>
      keys.reduce((bits, key) => bits * 2n + BigInt(!set.includes(key)), 0n);
    const bits = masks.map((mask) => constantExpr(bitsOf(mask), BIGINT));
    return branchOf(context, grouping.over(child), [...keyValues, ...results, ...bits]);
  });
  return { kind: 'union', branches, ids: [...keys, ...node.aggregates, ...masks].map(({ id }) => id) };
}
