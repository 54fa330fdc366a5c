import type { LogicalNode, ScanNode } from '../logical.js';
import { mapNodes, rowRefOf } from '../logical.js';
import type { PlanContext } from '../plan-context.js';

/** The scan whose rows flow through the node, where leaving one out takes away only the rows that are made from it. */
function scanFeeding(node: LogicalNode): ScanNode | undefined {
  if (node.kind === 'filter' || node.kind === 'extend') return scanFeeding(node.child);
  if (node.kind !== 'join') return node.kind === 'scan' ? node : undefined;
  if (node.method === 'hashLeft') return node.type === 'inner' ? scanFeeding(node.right) : undefined;
  return node.type === 'full' ? undefined : scanFeeding(node.left);
}

/** A join may count on the order in which the rows come. */
function hasJoin(node: LogicalNode): boolean {
  return node.kind === 'join' || ('child' in node && hasJoin(node.child));
}

/** Lets a top-N tell the scan of its first key how far its rows reach, so that the scan drops those that cannot win. */
export function addScanCutoffs(_: PlanContext, root: LogicalNode): LogicalNode {
  return mapNodes(root, 'sort', (sort) => {
    const scan = sort.wanted?.limit && scanFeeding(sort.child);
    const key = sort.keys.at(0);
    if (!scan || !key || key.id === rowRefOf(scan) || !scan.ids.includes(key.id)) return sort;
    // Times and ids mostly grow as rows are added, so the greatest are found soonest from the end.
    return { ...sort, cutsScan: key.descending && !scan.isInKeyOrder && !hasJoin(sort.child) ? 'backward' : 'forward' };
  });
}
