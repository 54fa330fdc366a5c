import { compare, conjunction, isNull } from '../../expr/conditions.js';
import type { Expr } from '../../expr/expr.js';
import { aggregateCall } from '../../functions/aggregate/bind-call.js';
import type { LogicalNode } from '../logical.js';
import type { PlanContext } from '../plan-context.js';
import { Grouping } from './grouping.js';

/** The extremes of a list that settle whether a comparison holds with any of its values. */
const DECIDERS: Partial<Record<string, readonly string[]>> = {
  '<': ['max'],
  '<=': ['max'],
  '>': ['min'],
  '>=': ['min'],
  '<>': ['min', 'max'],
};

/**
 * An `ANY` without an equality would compare every pair of rows. This cuts its list down to two rows that give the same
 * answer: one for its extremes, and one for its NULLs, each only if it has such values.
 */
export function againstExtremes(
  context: PlanContext,
  right: LogicalNode,
  test: Expr,
): { right: LogicalNode; test: Expr } | undefined {
  const deciders = test.kind === 'compare' && DECIDERS[test.operator];
  if (!deciders) return undefined;
  const [operand, value] = test.args;
  const grouping = new Grouping(context);
  grouping.addKey(isNull(value));
  const extremes = deciders.map((name) => grouping.addAggregate(aggregateCall(name, [value], false)));
  const tests = extremes.map((extreme) => compare(test.operator, operand, extreme));
  return { right: grouping.over(right), test: conjunction('or', tests) };
}
