import { columnsOf, type Expr } from '../../expr/expr.js';
import { statisticsOf } from '../../storage/statistics.js';
import { isBoolean } from '../../types/sql-type.js';
import type { ColumnId } from '../logical.js';
import type { PlanContext } from '../plan-context.js';

/** How many values a column has before any filter. Infinity for one that does not come from a table. */
export function distinctCountOf(context: PlanContext, id: ColumnId): number {
  const { origin, fields, definition, branches } = context.columns[id];
  if (fields) return fields.reduce((most, field) => Math.max(most, distinctCountOf(context, field)), 1);
  if (origin) return statisticsOf(context.request.heap, origin.table, origin.column).distinctCount;
  let count = context.distinctCounts.get(id);
  // The branches of a union are taken to draw on the same values.
  count ??=
    (branches ?? (definition && [definition]))?.reduce(
      (most, expr) => Math.max(most, distinctCountOfExpr(context, expr)),
      1,
    ) ?? Infinity;
  context.distinctCounts.set(id, count);
  return count;
}

export function distinctCountOfExpr(context: PlanContext, expr: Expr): number {
  if (expr.kind === 'column') return distinctCountOf(context, expr.index);
  if (isBoolean(expr.type)) return 2;
  return [...columnsOf(expr)].reduce((product, id) => product * distinctCountOf(context, id), 1);
}
