import type { LogicalNode } from '../logical.js';
import { pushFilters } from '../optimize/push-filters.js';
import type { PlanContext } from '../plan-context.js';
import { narrowOuterJoins } from './outer-joins.js';
import { reduceKeys } from './reduce-keys.js';
import { simplifyPlan } from './simplify-plan.js';

/** The changes to a plan that need no estimate of cost. */
export function rewrite(context: PlanContext, root: LogicalNode): LogicalNode {
  // Keys are reduced last, since a filter passes through a grouping key but not through the aggregate that replaces it.
  const steps = [simplifyPlan, narrowOuterJoins, pushFilters, reduceKeys];
  return steps.reduce((node, step) => step(context, node), root);
}
