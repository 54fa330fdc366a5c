import type { Expr } from '../../expr/expr.js';
import type { Direction } from '../../functions/aggregate/aggregate-call.js';
import { primaryKeyOf } from '../../storage/schema.js';
import { sameExpr } from '../computed.js';
import type { LogicalNode, ScanNode, SortKey, WindowNode } from '../logical.js';
import { childrenOf } from '../logical.js';
import type { WindowOrdering } from '../window-node.js';
import { sortOrderOf } from '../window-node.js';
import { fixedColumn } from './keys.js';

/**
 * The scan that starts the pipeline in which the node ends. The node's rows keep that scan's order. The
 * node's joins must have their methods.
 */
export function sourceOf(node: LogicalNode): ScanNode | undefined {
  switch (node.kind) {
    case 'scan':
      return node;
    case 'filter':
    case 'extend':
    case 'repeat':
      return sourceOf(node.child);
    case 'join':
      return node.method === 'hashLeft' || node.type === 'full' ? undefined : sourceOf(node.left);
    case 'input':
    case 'range':
    case 'values':
    case 'shared':
    case 'recursion':
    case 'working':
    case 'union':
    case 'aggregate':
    case 'sort':
    case 'write':
    case 'deduplicate':
    case 'groupLimit':
    case 'window':
    case 'limit':
      return undefined;
  }
}

/** Whether the node's rows are known to come sorted by these keys. */
export function isSortedBy(node: LogicalNode, keys: readonly SortKey[]): boolean {
  switch (node.kind) {
    case 'sort':
      return keys.every(
        (key, position) => node.keys[position]?.id === key.id && sameDirection(key, node.keys[position]),
      );
    case 'filter':
    case 'limit':
      return isSortedBy(node.child, keys);
    case 'extend': {
      const originals = keys.map((key) => {
        const expr = node.computed.find(({ id }) => id === key.id)?.expr;
        return expr?.kind === 'column' ? { ...key, id: expr.index } : key;
      });
      return isSortedBy(node.child, originals);
    }
    case 'scan':
    case 'input':
    case 'range':
    case 'values':
    case 'shared':
    case 'recursion':
    case 'working':
    case 'union':
    case 'join':
    case 'aggregate':
    case 'write':
    case 'deduplicate':
    case 'groupLimit':
    case 'window':
    case 'repeat':
      return false;
  }
}

/** Whether the window leaves its rows sorted by these expressions. */
export function leavesSortedBy(window: WindowNode, wanted: readonly WindowOrdering[]): boolean {
  const given = sortOrderOf(window);
  return wanted.every(
    (key, position) =>
      given[position] && sameExpr(given[position].expr, key.expr) && sameDirection(given[position], key),
  );
}

function sameDirection(left: Direction, right: Direction): boolean {
  return left.descending === right.descending && left.nullsFirst === right.nullsFirst;
}

/** The conjuncts between a node and its source. */
function filtersAlong(node: LogicalNode): readonly Expr[] {
  const [child] = childrenOf(node);
  return child ? [...(node.kind === 'filter' ? node.conjuncts : []), ...filtersAlong(child)] : [];
}

/** Whether the node's rows would be sorted by these keys if its source were read in the order of its primary key. */
export function followsKeyOrder(node: LogicalNode, keys: readonly SortKey[]): boolean {
  const scan = sourceOf(node);
  if (!scan) return false;
  const fixed = new Set(filtersAlong(node).map(fixedColumn));
  const order = (primaryKeyOf(scan.table.schema)?.columns ?? [])
    .map((column) => scan.ids[column])
    .filter((id) => !fixed.has(id));
  return keys.every(({ id, descending }, position) => !descending && id === order[position]);
}

/** Whether something under the node counts on the order of the scan's rows, as a join may. */
export function mindsOrder(node: LogicalNode): boolean {
  return node.kind === 'join' || (node.kind === 'scan' && node.isInKeyOrder) || childrenOf(node).some(mindsOrder);
}
