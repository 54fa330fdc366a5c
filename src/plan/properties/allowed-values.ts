// A condition on a join's key is copied to both its sides, and one on a reader to its shared plan. An estimate that
// took the column to have all its values still would count that condition twice.

import { isLowerBound, isUpperBound } from '../access/column-comparison.js';
import { type ColumnId, type Computed, childrenOf, type LogicalNode, readsAny, type SharedPlan } from '../logical.js';
import type { PlanContext } from '../plan-context.js';
import { estimateInterval } from './bounded-count.js';
import { distinctCountOf, statisticsOfColumn } from './distinct-count.js';
import { type Restriction, restrictionsIn } from './restrictions.js';

/** The share of a stored column's range that lies within the bounds among these restrictions on it, if it has a range. */
export function shareWithinBounds(
  context: PlanContext,
  id: ColumnId,
  restrictions: readonly Restriction[],
): number | undefined {
  const [lower, upper] = [isLowerBound, isUpperBound].map((isBound) =>
    restrictions.filter(isBound).map(({ values }) => values[0]),
  );
  const statistics = lower.length + upper.length > 0 ? statisticsOfColumn(context, id) : undefined;
  if (!statistics?.range) return undefined;
  const { range, rowCount } = statistics;
  const rowsPerNumber = rowCount / (range.high + 1 - range.low);
  return estimateInterval(context, { low: range.low, high: range.high + 1, rowsPerNumber, lower, upper }) / rowCount;
}

function allowedBy(context: PlanContext, id: ColumnId, restrictions: readonly Restriction[]): number {
  const share = shareWithinBounds(context, id, restrictions);
  return restrictions.reduce(
    (least, { operator, values }) => (operator === '=' || operator === 'IN' ? Math.min(least, values.length) : least),
    share === undefined ? Infinity : Math.max(1, share * distinctCountOf(context, id)),
  );
}

/** How many values the filters under a node leave to one of its columns. Infinity, if none is on that very column. */
export function allowedCountOf(context: PlanContext, node: LogicalNode, id: ColumnId): number {
  const through = (child: LogicalNode, columns: readonly Computed[]): number => {
    const expr = columns.find((column) => column.id === id)?.expr ?? context.exprOf(id);
    return expr.kind === 'column' ? allowedCountOf(context, child, expr.index) : Infinity;
  };
  if (node.kind === 'extend') return through(node.child, node.computed);
  if (node.kind === 'aggregate') return through(node.child, node.keys);
  if (node.kind === 'filter') {
    const conjuncts = node.conjuncts.filter((conjunct) => readsAny(conjunct, (other) => other === id));
    const own = restrictionsIn(conjuncts).filter((restriction) => restriction.id === id);
    return Math.min(allowedBy(context, id, own), allowedCountOf(context, node.child, id));
  }
  if (node.kind === 'shared' || node.kind === 'union') {
    const column = node.ids.indexOf(id);
    if (column < 0) return Infinity;
    if (node.kind === 'shared') return allowedInShared(context, node.plan, node.plan.ids[column]);
    return node.branches.reduce((most, { node, ids }) => Math.max(most, allowedCountOf(context, node, ids[column])), 1);
  }
  return childrenOf(node).reduce((least, child) => Math.min(least, allowedCountOf(context, child, id)), Infinity);
}

const knownCounts = new WeakMap<SharedPlan, Map<ColumnId, number>>();

/** The counts are kept, since plans that each read the one before twice would double the work at every level. */
function allowedInShared(context: PlanContext, plan: SharedPlan, id: ColumnId): number {
  const counts = knownCounts.get(plan) ?? new Map<ColumnId, number>();
  const count = counts.get(id) ?? allowedCountOf(context, plan.node, id);
  knownCounts.set(plan, counts.set(id, count));
  return count;
}
