import { columnUnder } from '../access/column-comparison.js';
import { hashKeysIn, sidesOf } from '../access/hash-keys.js';
import type { JoinNode, LogicalNode } from '../logical.js';
import { mapNodes, rowRefOf } from '../logical.js';
import type { PlanContext } from '../plan-context.js';
import { sourceOf } from '../properties/order.js';

/** Whether a row of the probing side that has no match leaves no trace in the join's result. */
function dropsUnmatched({ type, method }: JoinNode): boolean {
  return method === 'hashLeft' ? type !== 'full' : type === 'inner' || type === 'semi';
}

/** Lets a hash join hand its keys to the scan under its probing side, which can then drop rows without a match. */
export function addRuntimeFilters(_: PlanContext, root: LogicalNode): LogicalNode {
  return mapNodes(root, 'join', (join) => {
    const { probe } = sidesOf(join);
    const scan = join.probe || !dropsUnmatched(join) ? undefined : sourceOf(join[probe]);
    if (!scan || scan.access?.isLookup) return join;
    const runtimeFilters = hashKeysIn(join).keys.flatMap(({ [probe]: key, matchesNull }, position) => {
      const id = columnUnder(key);
      return !matchesNull && id !== undefined && id !== rowRefOf(scan) && scan.ids.includes(id) ? position : [];
    });
    return { ...join, runtimeFilters };
  });
}
