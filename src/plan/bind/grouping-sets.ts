import { coalesce } from '../../expr/conditions.js';
import { constantExpr, type Expr } from '../../expr/expr.js';
import { aggregateNamed } from '../../functions/aggregate/aggregate-functions.js';
import { aggregateCall } from '../../functions/aggregate/bind-call.js';
import { BIGINT } from '../../types/sql-type.js';
import type { AggregateNode, Branch, ColumnId, LogicalNode } from '../logical.js';
import type { PlanContext } from '../plan-context.js';
import { isCorrelated, outputOf } from '../properties/columns.js';
import { branchOf } from './combine.js';

/** `grouping(...)`: a bit for each of these keys, the last the lowest, which is set where a row is not grouped by it. */
export interface GroupingMask {
  readonly id: ColumnId;
  readonly keys: readonly ColumnId[];
}

/** The same groups, as a second step over themselves. That step's input is small, and serves any coarser set too. */
function inTwoSteps(context: PlanContext, node: AggregateNode): AggregateNode {
  const renewed = <Column extends { id: ColumnId }>(column: Column): Column => ({
    ...column,
    id: context.addColumn(context.columns[column.id]),
  });
  const child = { ...node, keys: node.keys.map(renewed), aggregates: node.aggregates.map(renewed) };
  return {
    ...node,
    child,
    keys: child.keys.map(({ id }, key) => ({ id: node.keys[key].id, expr: context.exprOf(id) })),
    aggregates: child.aggregates.map(({ id, call }, position) => ({
      id: node.aggregates[position].id,
      call: aggregateCall(aggregateNamed(call.name).combinedBy ?? call.name, [context.exprOf(id)], false),
    })),
  };
}

/** The rows of the node grouped by each set of its keys in turn. Its input is computed once, unless it is correlated. */
export function overGroupingSets(
  context: PlanContext,
  node: AggregateNode,
  sets: readonly (readonly ColumnId[])[],
  masks: readonly GroupingMask[],
): LogicalNode {
  const isCombinable =
    sets.length > 1 && node.aggregates.every(({ call }) => aggregateNamed(call.name).combinedBy && !call.distinct);
  const { child: input, keys, aggregates } = isCombinable ? inTwoSteps(context, node) : node;
  const ids = [...outputOf(input)];
  const child: LogicalNode = isCorrelated(input)
    ? input
    : { kind: 'shared', plan: { name: 'rows to group', node: input, ids }, ids };
  const branches = sets.map((set): Branch => {
    const own = new Map<ColumnId, Expr>();
    const renewed = <Column extends { id: ColumnId }>(column: Column): Column => {
      const id = context.addColumn(context.columns[column.id]);
      own.set(column.id, context.exprOf(id));
      return { ...column, id };
    };
    const groups: AggregateNode = {
      kind: 'aggregate',
      child,
      keys: keys.filter(({ id }) => set.includes(id)).map(renewed),
      aggregates: aggregates.map(renewed),
    };
    const ownValue = (id: ColumnId): Expr => own.get(id) ?? constantExpr(null, context.columns[id].type);
    const bitsOf = ({ keys }: GroupingMask): bigint =>
      keys.reduce((bits, key) => bits * 2n + BigInt(!set.includes(key)), 0n);
    return branchOf(context, groups, [
      ...keys.map(({ id }) => ownValue(id)),
      // The sum of no counts is NULL.
      ...node.aggregates.map(({ id, call }) =>
        aggregateNamed(call.name).countsRows ? coalesce([ownValue(id), constantExpr(0n, BIGINT)]) : ownValue(id),
      ),
      ...masks.map((mask) => constantExpr(bitsOf(mask), BIGINT)),
    ]);
  });
  return { kind: 'union', branches, ids: [...keys, ...aggregates, ...masks].map(({ id }) => id) };
}
