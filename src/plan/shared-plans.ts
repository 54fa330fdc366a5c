import { childrenOf, extended, type LogicalNode, mapChildren, type SharedPlan } from './logical.js';
import type { PlanContext } from './plan-context.js';

/** How many nodes read each shared plan under this one. A plan comes after all those that it reads. */
export function countReaders(node: LogicalNode, counts: Map<SharedPlan, number> = new Map()): Map<SharedPlan, number> {
  if (node.kind === 'shared') {
    if (!counts.has(node.plan)) countReaders(node.plan.node, counts);
    counts.set(node.plan, (counts.get(node.plan) ?? 0) + 1);
  }
  for (const child of childrenOf(node)) countReaders(child, counts);
  return counts;
}

/**
 * Puts each plan that has one reader in that reader's place, where filters and indexes reach it. Then optimises each
 * other plan once, before its readers, and last the root. To `optimize`, a shared node is a leaf.
 */
export function optimizeWithShared(
  context: PlanContext,
  root: LogicalNode,
  optimize: (node: LogicalNode, ids: SharedPlan['ids']) => LogicalNode,
  rootIds: SharedPlan['ids'],
): LogicalNode {
  const counts = countReaders(root);
  const optimized = new Map<SharedPlan, SharedPlan>();
  const resolve = (node: LogicalNode): LogicalNode => {
    if (node.kind !== 'shared') return mapChildren(node, resolve);
    const plan = optimized.get(node.plan);
    if (plan) return { ...node, plan };
    const { ids } = node.plan;
    const renamed = node.ids.flatMap((id, column) =>
      id === ids[column] ? [] : { id, expr: context.exprOf(ids[column]) },
    );
    return extended(resolve(node.plan.node), renamed);
  };
  for (const [plan, count] of counts) {
    if (count > 1) optimized.set(plan, { ...plan, node: optimize(resolve(plan.node), plan.ids) });
  }
  return optimize(counts.size > 0 ? resolve(root) : root, rootIds);
}
