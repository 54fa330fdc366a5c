import type { Expr } from '../../expr/expr.js';
import { type ColumnId, type LogicalNode, mapChildren } from '../logical.js';
import { mapExprs } from '../map-exprs.js';
import type { PlanContext } from '../plan-context.js';

/** For each column of structs, the columns beside it in the same rows that hold its fields. */
type Fields = Map<ColumnId, readonly ColumnId[]>;

function withFieldColumns(context: PlanContext, expr: Expr, fields: Fields): Expr {
  if (expr.args.length === 0) return expr;
  const args: Expr[] = [];
  for (const arg of expr.args) args.push(withFieldColumns(context, arg, fields));
  const [struct] = args;
  const id = expr.kind === 'field' && struct.kind === 'column' ? fields.get(struct.index)?.[expr.position] : undefined;
  return id === undefined ? { ...expr, args } : context.exprOf(id);
}

/** Adds what the node's rows have to `above`. */
function rewrite(context: PlanContext, original: LogicalNode, above: Fields): LogicalNode {
  const fields: Fields = new Map();
  const below = mapChildren(original, (child) => rewrite(context, child, fields));
  const node = fields.size > 0 ? mapExprs(below, (expr) => withFieldColumns(context, expr, fields)) : below;
  // These nodes make one row of several, so a struct may part from the fields that came with it.
  if (node.kind === 'aggregate' || 'branches' in node || node.kind === 'deduplicate') return node;
  for (const [id, ids] of fields) above.set(id, ids);
  for (const id of node.kind === 'scan' || node.kind === 'input' ? node.ids : []) {
    const own = context.columns[id].fields;
    if (own) above.set(id, own);
  }
  for (const { id, expr } of node.kind === 'extend' ? node.computed : []) {
    const copied = expr.kind === 'column' && fields.get(expr.index);
    if (copied) above.set(id, copied);
  }
  return node;
}

/** Takes a field of a stored struct from the column in which it lies, so that the other fields are not read. */
export function readFieldColumns(context: PlanContext, root: LogicalNode): LogicalNode {
  return context.columns.some(({ fields }) => fields) ? rewrite(context, root, new Map()) : root;
}
