import type { Expr } from '../../expr/expr.js';
import { isVolatile } from '../../expr/expr.js';
import { canFail } from '../../functions/properties.js';
import { inline } from '../inline.js';
import type { LogicalNode, SharedPlan } from '../logical.js';
import { childrenOf } from '../logical.js';
import type { PlanContext } from '../plan-context.js';
import { pushFilters } from './push-filters.js';
import { fromReadersDown } from './shared-plans.js';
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
  const demands = new Map<SharedPlan, Expr[]>();
  const conjunctsFor = (plan: SharedPlan): readonly Expr[] => {
    const wanted = demands.get(plan) ?? [];
    return wanted.length > MAX_READERS ? [] : simplifyConjunct(context, combine('or', wanted));
  };
  return fromReadersDown(root, (node, plan) => {
    const pushed = pushFilters(context, node, plan && conjunctsFor(plan));
    collectDemands(context, pushed, demands);
    return pushed;
  });
}
