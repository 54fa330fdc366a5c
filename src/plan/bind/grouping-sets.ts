import { constantExpr, type Expr } from '../../expr/expr.js';
import type { AggregateCall } from '../../functions/aggregate/aggregate-call.js';
import { aggregateCall } from '../../functions/aggregate/bind-call.js';
import { BIGINT } from '../../types/sql-type.js';
import { copyOf } from '../computed.js';
import { Grouping } from '../grouping.js';
import type { AggregateNode, Branch, ColumnId, Computed, LogicalNode } from '../logical.js';
import type { PlanContext } from '../plan-context.js';
import { isCorrelated, outputOf } from '../properties/columns.js';
import { inTwoSteps, twoStepsOf } from '../two-steps.js';
import { branchOf } from './combine.js';

/** `grouping(...)`: a bit for each of these keys, the last the lowest, which is set where a row is not grouped by it. */
export interface GroupingMask {
  readonly id: ColumnId;
  readonly keys: readonly ColumnId[];
}

/** What each set groups, its keys there, and how it gets the results of the original aggregates. */
interface SetInput {
  readonly node: LogicalNode;
  readonly keys: readonly Computed[];
  resultsIn(grouping: Grouping): Expr[];
}

/** Where every aggregate can be made in two steps, the sets share a first one by all the keys, which leaves few rows. */
function inputOfSets(context: PlanContext, node: AggregateNode, setCount: number): SetInput {
  const calls = node.aggregates.map(({ call }) => call);
  const steps = calls.flatMap((call) => twoStepsOf(call) ?? []);
  if (setCount === 1 || steps.length < calls.length)
    return { node: node.child, keys: node.keys, resultsIn: (set) => calls.map((call) => set.addAggregate(call)) };
  const first = new Grouping(context);
  const keys = node.keys.map(({ id, expr }) => ({ id, expr: context.exprOf(copyOf(context, first.keys, expr)) }));
  const partialOf = (name: string, { args }: AggregateCall): Expr =>
    first.addAggregate(aggregateCall(name, args, false));
  for (const [position, call] of calls.entries()) for (const [name] of steps[position].steps) partialOf(name, call);
  return {
    node: first.over(node.child),
    keys,
    resultsIn: (set) =>
      calls.map((call, position) => inTwoSteps(steps[position], set, (name) => partialOf(name, call))),
  };
}

/** The rows of the node grouped by each set of its keys in turn. Its input is computed once, unless it is correlated. */
export function overGroupingSets(
  context: PlanContext,
  node: AggregateNode,
  sets: readonly (readonly ColumnId[])[],
  masks: readonly GroupingMask[],
): LogicalNode {
  const { node: input, keys, resultsIn } = inputOfSets(context, node, sets.length);
  const ids = [...outputOf(input)];
  const child: LogicalNode = isCorrelated(input)
    ? input
    : { kind: 'shared', plan: { name: 'rows to group', node: input, ids }, ids };
  const branches = sets.map((set): Branch => {
    const grouping = new Grouping(context);
    const keyValues = keys.map(({ id, expr }) =>
      set.includes(id) ? context.exprOf(copyOf(context, grouping.keys, expr)) : constantExpr(null, expr.type),
    );
    const results = resultsIn(grouping);
    const bitsOf = ({ keys }: GroupingMask): bigint =>
      keys.reduce((bits, key) => bits * 2n + BigInt(!set.includes(key)), 0n);
    const bits = masks.map((mask) => constantExpr(bitsOf(mask), BIGINT));
    return branchOf(context, grouping.over(child), [...keyValues, ...results, ...bits]);
  });
  return { kind: 'union', branches, ids: [...keys, ...node.aggregates, ...masks].map(({ id }) => id) };
}
