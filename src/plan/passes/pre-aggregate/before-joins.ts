// A grouping over joins is made in two steps, the first of which comes before some of the joins, and is
// by their keys. Those joins, the texts that they fetch and the conditions on them then meet groups in place of rows.

import type { Expr } from '../../../expr/expr.js';
import { columnsOfAll, constantExpr } from '../../../expr/expr.js';
import type { AggregateCall } from '../../../functions/aggregate/aggregate-call.js';
import type { TwoSteps } from '../../../functions/aggregate/aggregate-function.js';
import { aggregateCall } from '../../../functions/aggregate/bind-call.js';
import { canFail } from '../../../functions/properties.js';
import { Grouping } from '../../grouping.js';
import type { AggregateNode, ColumnId, LogicalNode } from '../../logical.js';
import { exprsOf, extended, readsOnly } from '../../logical.js';
import { partition } from '../../partition.js';
import type { PlanContext } from '../../plan-context.js';
import { outputOf } from '../../properties/columns.js';
import { isNodeVolatile } from '../../properties/failure.js';
import { estimateRows } from '../../properties/row-count.js';
import { ignoresRepeats, inTwoSteps, safeTwoStepsOf } from '../../two-steps.js';
import { joined, regionAt } from '../joins/plan-joins.js';
import { isConstant } from '../simplify.js';
import type { Demand } from './choose-inputs.js';
import { chooseInputs, columnsIn, conditionsAround, firstStepKeys, isWithin } from './choose-inputs.js';

/** A call that is made in two steps. */
interface Split {
  readonly call: AggregateCall;
  readonly steps: TwoSteps;
  /** The expressions that the first step aggregates, each by itself. `count(*)` has none. */
  readonly measures: readonly Expr[];
  /** An argument that is a CASE on other tables' columns has its results as measures. These conditions then wait. */
  readonly conditions: readonly Expr[];
}

function isResult(position: number, { args }: Expr): boolean {
  return position % 2 === 1 || position === args.length - 1;
}

/** The first step sees rows that a later join may drop, so nothing in it may fail. */
function splitOf(call: AggregateCall, factIds: ReadonlySet<ColumnId>): Split | undefined {
  const steps = safeTwoStepsOf(call);
  const [arg] = call.args;
  const waits = arg?.kind === 'case' && !readsOnly(arg, factIds);
  const measures = waits ? arg.args.filter((_, position) => isResult(position, arg)) : call.args;
  const conditions = waits ? arg.args.filter((_, position) => !isResult(position, arg)) : [];
  return steps && !measures.some(canFail) ? { call, steps, measures, conditions } : undefined;
}

/** The call's argument in the second step, in which results of the first stand for its measures. */
function partialOf(first: Grouping, step: string, { call: { args }, conditions }: Split): Expr {
  const over = (measures: readonly Expr[]): Expr => first.addAggregate(aggregateCall(step, measures, false));
  if (conditions.length === 0) return over(args);
  const { type } = aggregateCall(step, args, false);
  const partials = args[0].args.map((arg, position) => {
    if (!isResult(position, args[0])) return arg;
    return isConstant(arg, null) ? constantExpr(null, type) : over([arg]);
  });
  return { kind: 'case', type, args: partials };
}

function demandOf({ keys }: AggregateNode, splits: readonly Split[], kept: readonly AggregateCall[]): Demand {
  const keyExprs = keys.map(({ expr }) => expr);
  return {
    keys: keyExprs,
    callCount: splits.length + kept.length,
    measures: columnsOfAll(splits.flatMap(({ measures }) => measures)),
    readAfterwards: columnsOfAll([
      ...keyExprs,
      ...splits.flatMap(({ conditions }) => conditions),
      ...kept.flatMap(({ args }) => args),
    ]),
    caseCount: splits.filter(({ conditions }) => conditions.length > 0).length,
  };
}

/** The grouping with a first step before some of its joins, if that leaves far fewer rows. */
export function beforeJoins(context: PlanContext, node: AggregateNode): LogicalNode | undefined {
  const region = regionAt(node.child, (input) => input);
  if (!region || region.inputs.length < 2 || isNodeVolatile(node)) return undefined;
  const largest = region.inputs.reduce((most, input) =>
    estimateRows(context, input) > estimateRows(context, most) ? input : most,
  );
  const factIds = outputOf(largest);
  const calls = node.aggregates.map(({ call }) => call);
  const splits = calls.map((call) =>
    ignoresRepeats(call) && !call.args.every((arg) => readsOnly(arg, factIds)) ? undefined : splitOf(call, factIds),
  );
  const kept = calls.filter((_, position) => !splits[position]);
  if (!kept.every(ignoresRepeats)) return undefined;
  const demand = demandOf(
    node,
    splits.flatMap((split) => split ?? []),
    kept,
  );
  const choice = chooseInputs(context, region, demand);
  if (!choice) return undefined;
  const { inputs, groupCount } = choice;

  const [own, all] = [columnsIn(inputs), columnsIn(region.inputs)];
  const [conditions, laterConditions] = partition(conditionsAround(region, own), (condition) =>
    readsOnly(condition, own),
  );
  const [tests, laterTests] = partition(region.tests, (test) => isWithin(exprsOf(test), own, all));
  // The keys keep their ids, so what reads them above needs no change.
  const first = new Grouping(context);
  for (const id of firstStepKeys(region, inputs, demand)) first.keys.push({ id, expr: context.exprOf(id) });
  const second = new Grouping(context);
  const computed = node.aggregates.map(({ id, call }, position) => {
    const split = splits[position];
    return {
      id,
      expr: split
        ? inTwoSteps(split.steps, second, (step) => partialOf(first, step, split))
        : second.addAggregate(call),
    };
  });
  const groups = { ...first.over(joined({ inputs, conditions, tests })), rowCount: groupCount };
  const others = region.inputs.filter((input) => !inputs.includes(input));
  const child = joined({ inputs: [groups, ...others], conditions: laterConditions, tests: laterTests });
  return extended({ ...node, child, aggregates: second.aggregates }, computed);
}
