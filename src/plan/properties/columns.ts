import { columnsOf } from '../../expr/expr.js';
import { type ColumnId, childrenOf, exprsOf, givesPairs, type LogicalNode } from '../logical.js';

/** The columns that a node adds to those of its children. */
export function addedBy(node: LogicalNode): ColumnId[] {
  if (node.kind === 'extend') return node.computed.map(({ id }) => id);
  if (node.kind === 'window') return node.calls.map(({ id }) => id);
  const id = node.kind === 'join' ? node.mark : node.kind === 'repeat' ? node.countdown : undefined;
  return id === undefined ? [] : [id];
}

/** The columns that a node can give. */
export function outputOf(node: LogicalNode, ids: Set<ColumnId> = new Set()): Set<ColumnId> {
  if ('ids' in node) for (const id of node.ids) ids.add(id);
  else if (node.kind === 'aggregate') for (const { id } of [...node.keys, ...node.aggregates]) ids.add(id);
  else outputOf(node.kind === 'join' ? node.left : node.child, ids);
  for (const id of addedBy(node)) ids.add(id);
  if (node.kind === 'join' && givesPairs(node.type)) outputOf(node.right, ids);
  return ids;
}

function definedBy(node: LogicalNode): readonly ColumnId[] {
  if ('ids' in node) return node.ids;
  if (node.kind === 'aggregate') return [...node.keys, ...node.aggregates].map(({ id }) => id);
  return addedBy(node);
}

/** The columns that a plan reads and does not give itself: those of the queries around it. */
export function outerColumnsOf(root: LogicalNode): ColumnId[] {
  const read = new Set<ColumnId>();
  const defined = new Set<ColumnId>();
  const visit = (node: LogicalNode): void => {
    for (const expr of exprsOf(node)) columnsOf(expr, read);
    for (const id of definedBy(node)) defined.add(id);
    childrenOf(node).forEach(visit);
  };
  visit(root);
  return [...read].filter((id) => !defined.has(id));
}

export function isCorrelated(node: LogicalNode): boolean {
  return outerColumnsOf(node).length > 0;
}
