import { columnsOfAll } from '../../expr/expr.js';
import { type ColumnId, childrenOf, exprsOf, givesPairs, type LogicalNode, mapChildren } from '../logical.js';

/** The columns that first appear at a node. */
export function definedBy(node: LogicalNode): readonly ColumnId[] {
  switch (node.kind) {
    case 'scan':
    case 'input':
    case 'range':
    case 'values':
    case 'shared':
    case 'recursion':
    case 'working':
    case 'union':
      return node.ids;
    case 'aggregate':
      return [...node.keys, ...node.aggregates].map(({ id }) => id);
    case 'extend':
      return node.computed.map(({ id }) => id);
    case 'window':
      return node.calls.map(({ id }) => id);
    case 'join':
      return node.mark === undefined ? [] : [node.mark];
    case 'repeat':
      return node.countdown === undefined ? [] : [node.countdown];
    case 'filter':
    case 'sort':
    case 'limit':
    case 'groupLimit':
    case 'write':
    case 'deduplicate':
      return [];
  }
}

/** The children whose columns a node passes on. */
function passedOn(node: LogicalNode): readonly LogicalNode[] {
  switch (node.kind) {
    case 'scan':
    case 'input':
    case 'range':
    case 'values':
    case 'shared':
    case 'recursion':
    case 'working':
    case 'union':
    case 'aggregate':
      return [];
    case 'join':
      return givesPairs(node.type) ? [node.left, node.right] : [node.left];
    case 'extend':
    case 'window':
    case 'repeat':
    case 'filter':
    case 'sort':
    case 'limit':
    case 'groupLimit':
    case 'write':
    case 'deduplicate':
      return [node.child];
  }
}

/** The columns that a node can give. */
export function outputOf(node: LogicalNode, ids: Set<ColumnId> = new Set()): Set<ColumnId> {
  for (const child of passedOn(node)) outputOf(child, ids);
  for (const id of definedBy(node)) ids.add(id);
  return ids;
}

/** Adds the columns that the node itself reads from its children. */
export function readBy(node: LogicalNode, ids: Set<ColumnId> = new Set()): Set<ColumnId> {
  columnsOfAll(exprsOf(node), ids);
  for (const id of namedBy(node)) ids.add(id);
  return ids;
}

/**
 * Replaces each child, given the columns that are `read` at the node or above it. A branch of a union is given only its
 * own, since a pass copies the set, which for all the branches would take quadratic time.
 */
export function mapReadChildren(
  node: LogicalNode,
  read: ReadonlySet<ColumnId>,
  map: (child: LogicalNode, read: ReadonlySet<ColumnId>) => LogicalNode,
): LogicalNode {
  let branch = 0;
  return mapChildren(node, (child) => map(child, node.kind === 'union' ? new Set(node.branches[branch++].ids) : read));
}

/** The columns that a node reads by their ids, and not through an expression. */
function namedBy(node: LogicalNode): readonly ColumnId[] {
  switch (node.kind) {
    case 'recursion':
    case 'union':
      return node.branches.flatMap(({ ids }) => ids);
    case 'sort':
      return node.keys.map(({ id }) => id);
    case 'window':
      return node.tieBreakers?.map(({ id }) => id) ?? [];
    case 'groupLimit':
      return node.key;
    case 'repeat':
      return [node.times];
    case 'write':
      return [node.deleted ?? [], node.added ?? []].flat();
    case 'deduplicate':
      return [...node.uniqueKeys.flat(), ...(node.carried ?? []).flatMap(({ mark }) => mark ?? [])];
    case 'scan':
    case 'input':
    case 'range':
    case 'working':
    case 'values':
    case 'shared':
    case 'aggregate':
    case 'join':
    case 'extend':
    case 'filter':
    case 'limit':
      return [];
  }
}

/** The columns that a plan reads and does not give itself. They belong to the queries around it. */
export function outerColumnsOf(root: LogicalNode): ColumnId[] {
  const read = new Set<ColumnId>();
  const defined = new Set<ColumnId>();
  const visit = (node: LogicalNode): void => {
    columnsOfAll(exprsOf(node), read);
    for (const id of definedBy(node)) defined.add(id);
    childrenOf(node).forEach(visit);
  };
  visit(root);
  return [...read].filter((id) => !defined.has(id));
}

export function isCorrelated(node: LogicalNode): boolean {
  return outerColumnsOf(node).length > 0;
}
