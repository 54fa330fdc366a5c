// The passes that spare a sort all or most of its work.

import type { LogicalNode } from '../logical.js';
import { mapChildren, mapNodes } from '../logical.js';
import type { PlanContext } from '../plan-context.js';
import { followsKeyOrder, leavesSortedBy } from '../properties/order.js';
import { sortOrderOf } from '../window-node.js';

/** The node must have a source. That lies at the end of its first children. */
function readInKeyOrder(node: LogicalNode): LogicalNode {
  if (node.kind === 'scan') return { ...node, isInKeyOrder: true };
  return node.kind === 'join' ? { ...node, left: readInKeyOrder(node.left) } : mapChildren(node, readInKeyOrder);
}

/** Replaces a sort by a table's primary key with a scan in that order. */
export function useKeyOrder(_: PlanContext, root: LogicalNode): LogicalNode {
  return mapNodes(root, 'sort', (node) => (followsKeyOrder(node.child, node.keys) ? readInKeyOrder(node.child) : node));
}

/** Lets a window do without a sort where the one below it has sorted by keys that begin with its own. */
export function shareWindowSorts(_: PlanContext, root: LogicalNode): LogicalNode {
  return mapNodes(root, 'window', (node) =>
    node.child.kind === 'window' && leavesSortedBy(node.child, sortOrderOf(node))
      ? { ...node, isPresorted: true }
      : node,
  );
}

/** Tells a sort which rows the limit above it takes. */
export function limitSorts(_: PlanContext, root: LogicalNode): LogicalNode {
  return mapNodes(root, 'limit', (node) => {
    const { child, limit, offset } = node;
    return child.kind === 'sort' ? { ...node, child: { ...child, wanted: { limit, offset } } } : node;
  });
}
