import type { ColumnId, LogicalNode, SharedPlan } from '../logical.js';
import type { PlanContext } from '../plan-context.js';
import { mapReadChildren, readBy } from '../properties/columns.js';
import { fromReadersDown } from './shared-plans.js';

/** Drops the computed columns, aggregates and window calls that nothing reads, also in shared plans. */
export function pruneColumns(_: PlanContext, root: LogicalNode, result: readonly ColumnId[]): LogicalNode {
  const demands = new Map<SharedPlan, Set<ColumnId>>();

  /** `wanted` may also hold columns of other nodes. */
  const prune = (original: LogicalNode, wanted: ReadonlySet<ColumnId>): LogicalNode => {
    const node = withOnly(original, wanted);
    if (node.kind === 'shared') {
      const demand = demands.get(node.plan) ?? new Set();
      demands.set(node.plan, demand);
      for (const [column, id] of node.ids.entries()) if (wanted.has(id)) demand.add(node.plan.ids[column]);
    }
    if (node.kind === 'extend' && node.computed.length === 0) return prune(node.child, wanted);
    if (node.kind === 'window' && node.calls.length === 0) return prune(node.child, wanted);
    const below = readBy(node, new Set(node.kind === 'aggregate' || 'branches' in node ? [] : wanted));
    return mapReadChildren(node, below, prune);
  };

  return fromReadersDown(root, (node, plan) => prune(node, plan ? (demands.get(plan) ?? new Set()) : new Set(result)));
}

function withOnly(node: LogicalNode, wanted: ReadonlySet<ColumnId>): LogicalNode {
  const isWanted = ({ id }: { id: ColumnId }): boolean => wanted.has(id);
  if (node.kind === 'extend' && !node.computed.every(isWanted))
    return { ...node, computed: node.computed.filter(isWanted) };
  if (node.kind === 'window' && !node.calls.every(isWanted)) return { ...node, calls: node.calls.filter(isWanted) };
  if (node.kind === 'aggregate' && !node.aggregates.every(isWanted)) {
    const aggregates = node.aggregates.filter(isWanted);
    // An aggregate without keys still gives its one row.
    return node.keys.length + aggregates.length > 0 ? { ...node, aggregates } : { kind: 'values', rows: [[]], ids: [] };
  }
  if (node.kind !== 'union') return node;
  const kept = (ids: readonly ColumnId[]): ColumnId[] => ids.filter((_, column) => wanted.has(node.ids[column]));
  return { ...node, ids: kept(node.ids), branches: node.branches.map(({ node, ids }) => ({ node, ids: kept(ids) })) };
}
