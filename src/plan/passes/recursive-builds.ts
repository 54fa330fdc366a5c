import { type JoinNode, type LogicalNode, mapChildren, mapNodes, type WorkingTable } from '../logical.js';
import type { PlanContext } from '../plan-context.js';
import { readsWorkingTable } from '../properties/rounds.js';

function withFixedSideBuilding(join: JoinNode, table: WorkingTable): JoinNode {
  const { left, right, probe, search, type } = join;
  const leftChanges = readsWorkingTable(left, table);
  if (probe || search || leftChanges === readsWorkingTable(right, table)) return join;
  if (leftChanges) return { ...join, method: 'hash' };
  return type === 'inner' ? { ...join, left: right, right: left } : join;
}

/** In the step of a recursion, a hash join builds on the side that stays the same, so that its table serves every round. */
export function buildOnFixedSides(_: PlanContext, root: LogicalNode): LogicalNode {
  return mapNodes(root, 'recursion', (recursion) =>
    mapChildren(recursion, (branch) =>
      mapNodes(branch, 'join', (join) => ({ ...withFixedSideBuilding(join, recursion.table), keepsTable: true })),
    ),
  );
}
