import { columnsOf, type Expr } from '../../expr/expr.js';
import { statisticsOf } from '../../storage/statistics.js';
import { isBoolean } from '../../types/sql-type.js';
import type { InputStatistics } from '../../wasm/chunk-reader.js';
import type { ColumnId } from '../logical.js';
import type { PlanContext } from '../plan-context.js';

/** Only a column that is read from a table or a Parquet file can have statistics. */
export function statisticsOfColumn(context: PlanContext, id: ColumnId): InputStatistics | undefined {
  const { origin, statistics } = context.columns[id];
  if (!origin) return statistics?.();
  return { ...statisticsOf(context.request.heap, origin.table, origin.column), rowCount: origin.table.rowCount };
}

/** How many values a column has before any filter. Infinity for one of which nothing is known. */
export function distinctCountOf(context: PlanContext, id: ColumnId): number {
  const { fields, definition, branches } = context.columns[id];
  if (fields) return fields.reduce((most, field) => Math.max(most, distinctCountOf(context, field)), 1);
  let count = statisticsOfColumn(context, id)?.distinctCount ?? context.distinctCounts.get(id);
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
