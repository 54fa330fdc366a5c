import type { Expr } from '../../expr/expr.js';
import { aggregateCall } from '../../functions/aggregate/bind-call.js';
import { columnFor } from '../computed.js';
import { Grouping } from '../grouping.js';
import { inline } from '../inline.js';
import type { AggregateNode, Branch, Computed, LogicalNode, SharedNode, UnionNode } from '../logical.js';
import { extended, mapNodes } from '../logical.js';
import type { PlanContext } from '../plan-context.js';
import { definedBy } from '../properties/columns.js';
import { isNodeVolatile } from '../properties/failure.js';
import { inTwoSteps, safeTwoStepsOf, twoStepsOf } from '../two-steps.js';

/** The grouping that a branch is, but for computed columns above it. */
function groupingIn({ node }: Branch): AggregateNode | undefined {
  const top = node.kind === 'extend' ? node.child : node;
  return top.kind === 'aggregate' ? top : undefined;
}

/** The shared rows that all the groupings read, under the same ids. */
function commonInput(groupings: readonly AggregateNode[]): SharedNode | undefined {
  const [{ child: first }] = groupings;
  if (first.kind !== 'shared') return undefined;
  const isSame = ({ child }: AggregateNode): boolean =>
    child.kind === 'shared' && child.plan === first.plan && child.ids === first.ids;
  return groupings.every(isSame) ? first : undefined;
}

function withFirstStep(context: PlanContext, union: UnionNode): LogicalNode {
  const groupings = union.branches.flatMap((branch) => groupingIn(branch) ?? []);
  if (groupings.length < Math.max(2, union.branches.length) || groupings.some(isNodeVolatile)) return union;
  const input = commonInput(groupings);
  if (!input) return union;

  const first = new Grouping(context);
  for (const { keys } of groupings) for (const { expr } of keys) first.addKey(expr);
  // Where one grouping has all the keys, the first step is that grouping, and overflows only if that does.
  const stepsOf = groupings.some(({ keys }) => keys.length === first.keys.length) ? twoStepsOf : safeTwoStepsOf;
  const seconds: { keys: Computed[]; second: Grouping; results: Computed[] }[] = [];
  for (const { keys, aggregates } of groupings) {
    const second = new Grouping(context);
    const results: Computed[] = [];
    for (const { id, call } of aggregates) {
      const steps = stepsOf(call);
      if (!steps) return union;
      const partialOf = (name: string): Expr => first.addAggregate(aggregateCall(name, call.args, false));
      results.push({ id, expr: inTwoSteps(steps, second, partialOf) });
    }
    const ownKeys = keys.map(({ id, expr }) => ({ id, expr: context.exprOf(columnFor(context, first.keys, expr)) }));
    seconds.push({ keys: ownKeys, second, results });
  }

  const node = first.over(input);
  const ids = definedBy(node);
  const child: SharedNode = { kind: 'shared', plan: { name: input.plan.name, node, ids }, ids };
  const branches = union.branches.map(({ node: top, ids }, position) => {
    const { keys, second, results } = seconds[position];
    const above = top.kind === 'extend' ? top.computed : [];
    const computed = above.map(({ id, expr }) => ({ id, expr: inline(context, expr, results) }));
    return { node: extended({ ...second.over(child), keys }, [...results, ...computed]), ids };
  });
  return { ...union, branches };
}

/** Lets the grouping sets of one `GROUP BY` share a first step by all their keys, which leaves them few rows to group. */
export function shareFirstSteps(context: PlanContext, root: LogicalNode): LogicalNode {
  return mapNodes(root, 'union', (union) => withFirstStep(context, union));
}
