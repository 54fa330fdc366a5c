import { aggregateOverloadOf } from '../../functions/aggregate/bind-call.js';
import { isString } from '../../types/sql-type.js';
import { sidesOf } from '../access/hash-keys.js';
import type { AggregateNode, LogicalNode, ScanCutoff } from '../logical.js';
import { mapNodes, rowRefOf } from '../logical.js';
import type { PlanContext } from '../plan-context.js';
import { mindsOrder } from '../properties/order.js';

/**
 * The plan with the cutoff in the scan of its key, or nothing if the rows do not flow from such a scan. Leaving a row out
 * there must take away only the rows that are made from it.
 */
function withCutoff(node: LogicalNode, cutoff: ScanCutoff): LogicalNode | undefined {
  switch (node.kind) {
    case 'scan': {
      const { id } = cutoff.key;
      return node.ids.includes(id) && id !== rowRefOf(node) && !node.access?.isLookup ? { ...node, cutoff } : undefined;
    }
    case 'filter':
    case 'extend': {
      const child = withCutoff(node.child, cutoff);
      return child && { ...node, child };
    }
    case 'join': {
      if (node.method === 'hashLeft' ? node.type !== 'inner' : node.type === 'full') return undefined;
      const { probe } = sidesOf(node);
      const side = withCutoff(node[probe], cutoff);
      return side && { ...node, [probe]: side };
    }
    case 'input':
      return node.isParquet && node.ids.includes(cutoff.key.id) ? { ...node, cutoff } : undefined;
    case 'range':
    case 'values':
    case 'recursion':
    case 'working':
    case 'shared':
    case 'union':
    case 'aggregate':
    case 'sort':
    case 'write':
    case 'deduplicate':
    case 'groupLimit':
    case 'window':
    case 'repeat':
    case 'limit':
      return undefined;
  }
}

/** A grouping under a top-N knows its leading groups long before the top-N does. */
function cutOffGroups(node: AggregateNode): LogicalNode {
  const { leading } = node;
  const first = leading?.order.at(0);
  const expr = node.keys.find(({ id }) => id === first?.id)?.expr;
  // Testing a text costs a scan more than a grouping spends on its code.
  if (!leading || !first || expr?.kind !== 'column' || isString(expr.type)) return node;
  const isOrdered = mindsOrder(node.child) || node.aggregates.some(({ call }) => aggregateOverloadOf(call).order);
  const cutoff = { key: { ...first, id: expr.index }, isBackward: first.descending && !isOrdered };
  const child = withCutoff(node.child, cutoff);
  return child ? { ...node, child, leading: { ...leading, cutoff } } : node;
}

/**
 * Lets a top-N tell the scan of its first key how far its rows reach, so that the scan drops the rows that cannot win.
 */
export function addScanCutoffs(_: PlanContext, root: LogicalNode): LogicalNode {
  return mapNodes(mapNodes(root, 'aggregate', cutOffGroups), 'sort', (sort) => {
    const key = sort.keys.at(0);
    if (!key || !sort.wanted?.limit) return sort;
    // Times and ids mostly grow as rows are added, so the greatest are found soonest from the end.
    const cutoff = { key, isBackward: key.descending && !mindsOrder(sort.child) };
    const child = withCutoff(sort.child, cutoff);
    return child ? { ...sort, child, cutoff } : sort;
  });
}
