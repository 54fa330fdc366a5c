import type { Expr } from '../../expr/expr.js';
import { isVolatile } from '../../expr/expr.js';
import { canFail } from '../../functions/properties.js';
import { inline } from '../inline.js';
import type { LogicalNode, SharedPlan } from '../logical.js';
import { childrenOf } from '../logical.js';
import type { PlanContext } from '../plan-context.js';
import { pushFilters } from './push-filters.js';
import { countReaders, withBodies } from './shared-plans.js';
import { combine } from './simplify.js';
import { simplifyConjunct } from './simplify-plan.js';

/** Each reader's condition is tested for every row of the plan, so very many cost more than they save. */
const MAX_READERS = 16;

/** Adds what each reader under the node asks of its shared plan's rows, as a condition on the plan's own columns. */
function collectDemands(context: PlanContext, node: LogicalNode, demands: Map<SharedPlan, Expr[]>): void {
  const source = node.kind === 'filter' ? node.child : node;
  if (source.kind !== 'shared') {
    for (const child of childrenOf(node)) collectDemands(context, child, demands);
    return;
  }
  const { plan, ids } = source;
  const columns = ids.map((id, column) => ({ id, expr: context.exprOf(plan.ids[column]) }));
  const conjuncts = (node.kind === 'filter' ? node.conjuncts : [])
    .filter((conjunct) => !canFail(conjunct) && !isVolatile(conjunct))
    .map((conjunct) => inline(context, conjunct, columns));
  demands.set(plan, [...(demands.get(plan) ?? []), combine('and', conjuncts)]);
}

/** Pushes filters down in the whole statement. A shared plan makes only the rows that at least one of its readers keeps. */
export function pushAllFilters(context: PlanContext, root: LogicalNode): LogicalNode {
  const pushed = pushFilters(context, root);
  const plans = [...countReaders(root).keys()];
  if (plans.length === 0) return pushed;
  const demands = new Map<SharedPlan, Expr[]>();
  const bodies = new Map<SharedPlan, LogicalNode>();
  collectDemands(context, pushed, demands);
  // All the readers of a plan are known once the plans that read it have had their turn.
  for (const plan of plans.reverse()) {
    const wanted = demands.get(plan) ?? [];
    const conjuncts = wanted.length > MAX_READERS ? [] : simplifyConjunct(context, combine('or', wanted));
    const body = pushFilters(context, plan.node, conjuncts);
    bodies.set(plan, body);
    collectDemands(context, body, demands);
  }
  return withBodies(pushed, bodies);
}
