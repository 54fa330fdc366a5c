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

/** Rewrites each shared plan, before those that read it, and last the root. `replace` gives what stands for a reader. */
function rewritePlans(
  root: LogicalNode,
  rewrite: (node: LogicalNode, plan?: SharedPlan) => LogicalNode,
  replace: (reader: SharedNode, readerCount: number) => LogicalNode,
): LogicalNode {
  const counts = countReaders(root);
  if (counts.size === 0) return rewrite(root);
  const rewritten = new Map<SharedPlan, SharedPlan>();
  const relink = (node: LogicalNode): LogicalNode =>
    mapNodes(node, 'shared', (reader) =>
      replace({ ...reader, plan: rewritten.get(reader.plan) ?? reader.plan }, counts.get(reader.plan) ?? 0),
    );
  for (const plan of counts.keys()) rewritten.set(plan, { ...plan, node: rewrite(relink(plan.node), plan) });
  return rewrite(relink(root));
}

/** Applies a rewrite to each shared plan once, and to the root. To the rewrite, a shared node is a leaf. */
export function inEachPlan(
  root: LogicalNode,
  result: readonly ColumnId[],
  rewrite: (node: LogicalNode, ids: readonly ColumnId[]) => LogicalNode,
): LogicalNode {
  return rewritePlans(
    root,
    (node, plan) => rewrite(node, plan?.ids ?? result),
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
    (node) => node,
    (reader, readerCount) => (readerCount === 1 ? inlined(reader) : reader),
  );
}

/** Gives shared plans new bodies. Those bodies, like the root, still read the old plans. */
export function withBodies(root: LogicalNode, bodies: ReadonlyMap<SharedPlan, LogicalNode>): LogicalNode {
  if (bodies.size === 0) return root;
  const replaced = new Map<SharedPlan, SharedPlan>();
  const relink = (node: LogicalNode): LogicalNode =>
    mapNodes(node, 'shared', (reader) => {
      const { plan } = reader;
      const replacement = replaced.get(plan) ?? { ...plan, node: relink(bodies.get(plan) ?? plan.node) };
      replaced.set(plan, replacement);
      return { ...reader, plan: replacement };
    });
  return relink(root);
}
