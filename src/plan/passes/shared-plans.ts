import type { SharedNode } from '../logical.js';
import { childrenOf, extended, type LogicalNode, mapNodes, type SharedPlan } from '../logical.js';
import type { PlanContext } from '../plan-context.js';

/** How many nodes read each shared plan under this one. A plan comes after all those that it reads. */
export function countReaders(node: LogicalNode, counts: Map<SharedPlan, number> = new Map()): Map<SharedPlan, number> {
  if (node.kind === 'shared') {
    if (!counts.has(node.plan)) countReaders(node.plan.node, counts);
    counts.set(node.plan, (counts.get(node.plan) ?? 0) + 1);
  }
  for (const child of childrenOf(node)) countReaders(child, counts);
  return counts;
}

/** Rewrites each shared plan, before those that read it, and last the root. `replace` gives what stands for a reader. */
function rewritePlans(
  root: LogicalNode,
  rewrite: (node: LogicalNode) => LogicalNode,
  replace: (reader: SharedNode, readerCount: number) => LogicalNode,
): LogicalNode {
  const counts = countReaders(root);
  if (counts.size === 0) return rewrite(root);
  const rewritten = new Map<SharedPlan, SharedPlan>();
  const relink = (node: LogicalNode): LogicalNode =>
    mapNodes(node, 'shared', (reader) =>
      replace({ ...reader, plan: rewritten.get(reader.plan) ?? reader.plan }, counts.get(reader.plan) ?? 0),
    );
  for (const plan of counts.keys()) rewritten.set(plan, { ...plan, node: rewrite(relink(plan.node)) });
  return rewrite(relink(root));
}

/** Applies a rewrite to each shared plan once, and to the root. To the rewrite, a shared node is a leaf. */
export function inEachPlan(root: LogicalNode, rewrite: (node: LogicalNode) => LogicalNode): LogicalNode {
  return rewritePlans(root, rewrite, (reader) => reader);
}

/** Puts each plan that has one reader in that reader's place, where filters and indexes reach it. */
export function inlineShared(context: PlanContext, root: LogicalNode): LogicalNode {
  const inlined = ({ plan, ids }: SharedNode): LogicalNode =>
    extended(
      plan.node,
      ids.flatMap((id, column) => (id === plan.ids[column] ? [] : { id, expr: context.exprOf(plan.ids[column]) })),
    );
  return rewritePlans(
    root,
    (node) => node,
    (reader, readerCount) => (readerCount === 1 ? inlined(reader) : reader),
  );
}
