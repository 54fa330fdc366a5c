import { childrenOf, type LogicalNode, type RuntimeFilter, type SharedPlan, type WorkingTable } from '../logical.js';
import { isNodeVolatile } from './failure.js';

/** Whether the plan reads the working table, by itself or through a shared plan. */
export function readsWorkingTable(root: LogicalNode, table: WorkingTable, seen: Set<SharedPlan> = new Set()): boolean {
  if (root.kind === 'working') return root.table === table;
  if (root.kind !== 'shared') return childrenOf(root).some((child) => readsWorkingTable(child, table, seen));
  return seen.size < seen.add(root.plan).size && readsWorkingTable(root.plan.node, table, seen);
}

/** Whether the plan depends on nothing around it: a scan is filtered or cut off only by what lies in the plan too. */
function standsAlone(node: LogicalNode, filters: readonly RuntimeFilter[]): boolean {
  if (node.kind === 'scan' || node.kind === 'input')
    return !node.cutoff && (node.runtimeFilters ?? []).every(({ filter }) => filters.includes(filter));
  const known = node.kind === 'join' ? [...filters, ...(node.runtimeFilters ?? [])] : filters;
  return !isNodeVolatile(node) && childrenOf(node).every((child) => standsAlone(child, known));
}

/** Whether a part of a recursion's step has the same rows in every round. */
export function isSameInEachRound(node: LogicalNode, table: WorkingTable): boolean {
  return !readsWorkingTable(node, table) && standsAlone(node, []);
}
