import type { Expr } from '../../../expr/expr.js';
import { columnsOf } from '../../../expr/expr.js';
import { aggregateCall } from '../../../functions/aggregate/bind-call.js';
import { copyOf } from '../../computed.js';
import { Grouping } from '../../grouping.js';
import { inline } from '../../inline.js';
import type { AggregateNode, Branch, LogicalNode } from '../../logical.js';
import { extended } from '../../logical.js';
import type { PlanContext } from '../../plan-context.js';
import { definedBy } from '../../properties/columns.js';
import { isNodeVolatile } from '../../properties/failure.js';
import { estimateRows } from '../../properties/row-count.js';
import { inTwoSteps, safeTwoStepsOf } from '../../two-steps.js';
import { estimateJoins } from '../joins/plan-joins.js';

/** A first step must leave at most this share of its rows to be worth their being grouped twice. */
const MAX_GROUP_SHARE = 1 / 4;

/** The grouping with a first step in each branch of its union, if that leaves far fewer rows to be copied through it. */
export function beforeUnion(
  context: PlanContext,
  node: AggregateNode,
  refine: (firstStep: AggregateNode) => LogicalNode,
): LogicalNode | undefined {
  const { child: union, keys, aggregates } = node;
  const steps = aggregates.flatMap(({ call }) => safeTwoStepsOf(call) ?? []);
  if (union.kind !== 'union' || steps.length < aggregates.length) return undefined;
  const estimated = estimateJoins(context, union);
  const rowCount = estimateRows(context, estimated);
  const partialCount = estimateRows(context, { ...node, child: estimated }) * union.branches.length;
  if (
    rowCount <= context.request.settings.morsel_rows ||
    partialCount > rowCount * MAX_GROUP_SHARE ||
    isNodeVolatile(node)
  )
    return undefined;

  // This is the first step as it would be over the whole union, whose columns the new union takes.
  const whole = new Grouping(context);
  const second = new Grouping(context);
  const secondKeys = keys.map(({ id, expr }) => ({ id, expr: context.exprOf(copyOf(context, whole.keys, expr)) }));
  const computed = aggregates.map(({ id, call }, position) => ({
    id,
    expr: inTwoSteps(steps[position], second, (step) => whole.addAggregate(aggregateCall(step, call.args, false))),
  }));
  const branches = union.branches.map(({ node: child, ids }): Branch => {
    const columns = union.ids.map((id, column) => ({ id, expr: context.exprOf(ids[column]) }));
    const own = (expr: Expr): Expr => inline(context, expr, columns);
    const first = new Grouping(context);
    const keyIds = whole.keys.map(({ expr }) => copyOf(context, first.keys, own(expr)));
    const partials = whole.aggregates.flatMap(({ call }) => [
      ...columnsOf(first.addAggregate({ ...call, args: call.args.map(own) })),
    ]);
    return { node: refine(first.over(child)), ids: [...keyIds, ...partials] };
  });
  const child: LogicalNode = { kind: 'union', branches, ids: definedBy(whole.over(union)) };
  return extended({ ...node, child, keys: secondKeys, aggregates: second.aggregates }, computed);
}
