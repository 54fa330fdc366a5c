// An aggregate in two steps: first over parts of each group, and then over the results of those parts.

import type { Expr } from '../expr/expr.js';
import type { AggregateCall } from '../functions/aggregate/aggregate-call.js';
import type { TwoSteps } from '../functions/aggregate/aggregate-function.js';
import { aggregateCall, aggregateNamed, aggregateOverloadOf } from '../functions/aggregate/bind-call.js';
import type { Grouping } from './grouping.js';

/** How the call can be made in two steps, if it can. */
export function twoStepsOf(call: AggregateCall): TwoSteps | undefined {
  return call.distinct || call.order ? undefined : aggregateNamed(call.name).inTwoSteps?.(call.args[0]?.type);
}

/** The same, but only where the first step cannot overflow, as it must not when the statement did not ask for it. */
export function safeTwoStepsOf(call: AggregateCall): TwoSteps | undefined {
  const steps = twoStepsOf(call);
  return steps?.canFail ? undefined : steps;
}

/** Whether the call gives the same result however often a row comes. It then needs no first step. */
export function ignoresRepeats(call: AggregateCall): boolean {
  return !call.order && (call.distinct || aggregateOverloadOf(call).repeats === 'ignored');
}

/** Adds the call's second steps to `second`, and gives its result. `partialOf` gives the input of each, from its first step. */
export function inTwoSteps(
  { steps, finish }: TwoSteps,
  second: Grouping,
  partialOf: (firstStep: string) => Expr,
): Expr {
  const totals = steps.map(([first, name]) => second.addAggregate(aggregateCall(name, [partialOf(first)], false)));
  return finish?.(totals) ?? totals[0];
}
