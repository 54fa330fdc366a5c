import { columnsOf, type Expr } from '../../expr/expr.js';
import { addedBy, type ColumnId, childrenOf, exprsOf, type LogicalNode } from '../logical.js';
import { rejectsNulls } from '../rewrite/null-rejection.js';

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

/** Whether the conjuncts surely fail where the column is NULL. */
export function failOnNull(conjuncts: readonly Expr[], id: ColumnId): boolean {
  return conjuncts.some((conjunct) => rejectsNulls(conjunct, (other) => other === id));
}

/** Whether the plan surely gives no row when this outer column is NULL. */
export function isEmptyOnNull(node: LogicalNode, id: ColumnId): boolean {
  const isEmpty = (child: LogicalNode): boolean => isEmptyOnNull(child, id);
  switch (node.kind) {
    case 'filter':
      return failOnNull(node.conjuncts, id) || isEmpty(node.child);
    case 'aggregate':
      return node.keys.length > 0 && isEmpty(node.child);
    case 'union':
      return childrenOf(node).every(isEmpty);
    case 'join':
      if (node.type !== 'inner' && node.type !== 'semi') return node.type !== 'full' && isEmpty(node.left);
      return failOnNull(node.conditions, id) || childrenOf(node).some(isEmpty);
    default:
      return 'child' in node && isEmpty(node.child);
  }
}
