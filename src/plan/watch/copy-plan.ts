import { replaceColumns } from '../../expr/expr.js';
import { type Branch, type ColumnId, type LogicalNode, mapChildren } from '../logical.js';
import { mapExprs } from '../map-exprs.js';
import type { PlanContext } from '../plan-context.js';
import { definedBy } from '../properties/columns.js';

export interface Copy {
  readonly node: LogicalNode;
  /** Gives the copy's column for one of the original's, and leaves any other as it is. */
  idOf(id: ColumnId): ColumnId;
}

/** A linear plan again, with columns of its own, so that both can be parts of one plan. */
export function copyPlan(context: PlanContext, root: LogicalNode): Copy {
  const renamed = new Map<ColumnId, ColumnId>();
  const idOf = (id: ColumnId): ColumnId => renamed.get(id) ?? id;
  const copy = (original: LogicalNode): LogicalNode => {
    const below = mapChildren(original, copy);
    const read = mapExprs(below, (expr) => replaceColumns(expr, (id) => context.exprOf(idOf(id))));
    for (const id of definedBy(read)) renamed.set(id, context.addColumn(context.columns[id]));
    if (read.kind === 'extend')
      return { ...read, computed: read.computed.map(({ id, expr }) => ({ id: idOf(id), expr })) };
    if (read.kind === 'repeat')
      return { ...read, times: idOf(read.times), countdown: read.countdown && idOf(read.countdown) };
    if (read.kind !== 'union') return 'ids' in read ? { ...read, ids: read.ids.map(idOf) } : read;
    const branches = read.branches.map(({ node, ids }) => ({ node, ids: ids.map(idOf) }));
    return { ...read, branches, ids: read.ids.map(idOf) };
  };
  return { node: copy(root), idOf };
}

export function copyBranch(context: PlanContext, { node, ids }: Branch): Branch {
  const copy = copyPlan(context, node);
  return { node: copy.node, ids: ids.map(copy.idOf) };
}
