import type { ColumnId, SharedNode } from '../logical.js';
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

/**
 * Makes a new body for each shared plan, before those that read it, and last for the root, which has no `plan`.
 * `relink` makes a body read the new plans, with what `replace` gives in the place of each reader.
 */
function rewritePlans(
  root: LogicalNode,
  bodyOf: (plan: SharedPlan | undefined, relink: (node: LogicalNode) => LogicalNode) => LogicalNode,
  replace: (reader: SharedNode, readerCount: number) => LogicalNode,
): LogicalNode {
  const counts = countReaders(root);
  if (counts.size === 0) return bodyOf(undefined, (node) => node);
  const rewritten = new Map<SharedPlan, SharedPlan>();
  const relink = (node: LogicalNode): LogicalNode =>
    mapNodes(node, 'shared', (reader) =>
      replace({ ...reader, plan: rewritten.get(reader.plan) ?? reader.plan }, counts.get(reader.plan) ?? 0),
    );
  for (const plan of counts.keys()) rewritten.set(plan, { ...plan, node: bodyOf(plan, relink) });
  return bodyOf(undefined, relink);
}

/** Applies a rewrite to each shared plan once, and to the root. To the rewrite, a shared node is a leaf. */
export function inEachPlan(
  root: LogicalNode,
  result: readonly ColumnId[],
  rewrite: (node: LogicalNode, ids: readonly ColumnId[]) => LogicalNode,
): LogicalNode {
  return rewritePlans(
    root,
    (plan, relink) => rewrite(relink(plan?.node ?? root), plan?.ids ?? result),
    (reader) => reader,
  );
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
    (plan, relink) => relink(plan?.node ?? root),
    (reader, readerCount) => (readerCount === 1 ? inlined(reader) : reader),
  );
}

/** Rewrites the root, and then each shared plan once all that read it have been rewritten, so that their needs are known. */
export function fromReadersDown(
  root: LogicalNode,
  rewrite: (node: LogicalNode, plan?: SharedPlan) => LogicalNode,
): LogicalNode {
  const top = rewrite(root);
  const plans = [...countReaders(root).keys()].reverse();
  if (plans.length === 0) return top;
  const bodies = new Map(plans.map((plan) => [plan, rewrite(plan.node, plan)]));
  return rewritePlans(
    root,
    (plan, relink) => relink((plan && bodies.get(plan)) ?? top),
    (reader) => reader,
  );
}
