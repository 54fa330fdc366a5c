import { sidesOf } from '../access/hash-keys.js';
import { rolesOf } from '../access/hash-roles.js';
import { type JoinNode, type LogicalNode, mapChildren, mapNodes, type WorkingTable } from '../logical.js';
import type { PlanContext } from '../plan-context.js';
import { isSameInEachRound, readsWorkingTable } from '../properties/rounds.js';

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
      mapNodes(branch, 'join', (join) => withFixedSideBuilding(join, recursion.table)),
    ),
  );
}

/** `around` has the recursions in whose steps the node runs, the outermost first. */
function withKeptTables(node: LogicalNode, around: readonly WorkingTable[]): LogicalNode {
  if (node.kind === 'recursion') {
    let branch = 0;
    return mapChildren(node, (child) => withKeptTables(child, branch++ === 0 ? around : [...around, node.table]));
  }
  // A table whose rows are marked as they match cannot serve a second round.
  if (node.kind !== 'join' || around.length === 0 || rolesOf(node).afterwards)
    return mapChildren(node, (child) => withKeptTables(child, around));
  const { build, probe } = sidesOf(node);
  const depth = around.findLastIndex((table) => !isSameInEachRound(node[build], table)) + 1;
  return {
    ...node,
    [build]: withKeptTables(node[build], around.slice(0, depth)),
    [probe]: withKeptTables(node[probe], around),
    keptThrough: around[depth],
  };
}

/** A hash table is built outside every recursion whose rounds would all build the same one. */
export function keepHashTables(_: PlanContext, root: LogicalNode): LogicalNode {
  return withKeptTables(root, []);
}
