import { type ColumnId, childrenOf, extended, type LogicalNode, mapNodes, type SharedPlan } from '../logical.js';
import { pushAllFilters } from '../passes/filter-shared.js';
import { shareFirstSteps } from '../passes/grouping-sets.js';
import { narrowOuterJoins } from '../passes/narrow-joins.js';
import { pruneColumns } from '../passes/prune-columns.js';
import { inEachPlan, inlineShared } from '../passes/shared-plans.js';
import { simplifyPlan } from '../passes/simplify-plan.js';
import { readFieldColumns } from '../passes/struct-fields.js';
import { decorrelate } from '../passes/subquery/decorrelate.js';
import { breakTies } from '../passes/tie-breakers.js';
import type { PlanContext } from '../plan-context.js';
import { copyBranch } from './copy-plan.js';
import { obstacleIn } from './linear.js';

/** WITH queries that each read the one before twice would otherwise double the plan at every level. */
const MAX_COPIED_NODES = 64;

function sizeOf(node: LogicalNode): number {
  return childrenOf(node).reduce((size, child) => size + sizeOf(child), 1);
}

/** Puts a copy of each linear shared plan in the place of each reader, through which changes can then pass. */
function copyShared(context: PlanContext, root: LogicalNode): LogicalNode {
  const rewritten = new Map<SharedPlan, SharedPlan>();
  const rewrite = (body: LogicalNode): LogicalNode =>
    mapNodes(body, 'shared', (reader) => {
      const plan = rewritten.get(reader.plan) ?? { ...reader.plan, node: rewrite(reader.plan.node) };
      rewritten.set(reader.plan, plan);
      if (obstacleIn(plan.node) || sizeOf(plan.node) > MAX_COPIED_NODES) return { ...reader, plan };
      const { node, ids } = copyBranch(context, plan);
      const computed = reader.ids.map((id, column) => ({ id, expr: context.exprOf(ids[column]) }));
      return extended(node, computed);
    });
  return rewrite(root);
}

/**
 * Runs the passes that bring a query's filters, joins and groupings into plain view. Those that choose how to run it come
 * later, for each of a watch's plans.
 */
export function preparePlan(context: PlanContext, node: LogicalNode, result: readonly ColumnId[]): LogicalNode {
  const inEach = (root: LogicalNode, pass: (context: PlanContext, root: LogicalNode) => LogicalNode): LogicalNode =>
    inEachPlan(root, result, (body) => pass(context, body));
  const unnested = inlineShared(context, inEach(decorrelate(context, node), shareFirstSteps));
  const withFields = inEach(inEach(unnested, simplifyPlan), readFieldColumns);
  // A state holds a struct without the columns of its fields, so no later pass may look for those.
  for (const [id, column] of context.columns.entries())
    if (column.fields) context.columns[id] = { name: column.name, type: column.type };
  const narrowed = inEach(copyShared(context, withFields), narrowOuterJoins);
  const pruned = pruneColumns(context, pushAllFilters(context, narrowed), result);
  // Groups that tie under a LIMIT are ordered by their keys. That pass must run now, while the groupings are in the
  // plan: later each is replaced by an input that reads its state, whose keys the pass could not find.
  return inEach(pruned, breakTies);
}
