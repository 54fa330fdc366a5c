import { type Expr, isRowIndependent } from '../../expr/expr.js';
import { type Branch, type ColumnId, extended, type LogicalNode } from '../logical.js';
import type { PlanContext } from '../plan-context.js';
import { ONE_EMPTY_ROW } from './scope.js';
import type { Subqueries } from './subquery.js';

type Row = readonly Expr[];

/** A values node reads no column, so a row with a subquery or an outer column becomes a branch of a union. */
export function valuesOf(
  context: PlanContext,
  rows: readonly Row[],
  ids: readonly ColumnId[],
  subqueriesByRow: readonly Subqueries[],
): LogicalNode {
  const isPlain = rows.map((row) => row.every(isRowIndependent));
  if (!isPlain.includes(false)) return { kind: 'values', rows, ids };
  const computed = (row: number, own: readonly ColumnId[]): LogicalNode =>
    extended(
      subqueriesByRow[row].extend(ONE_EMPTY_ROW.node),
      own.map((id, column) => ({ id, expr: rows[row][column] })),
    );
  if (rows.length === 1) return computed(0, ids);
  const branches: Branch[] = [];
  for (let first = 0, end = 1; first < rows.length; first = end++) {
    while (isPlain[first] && isPlain[end]) end++;
    const own = ids.map((id) => context.addColumn(context.columns[id]));
    const node: LogicalNode = isPlain[first]
      ? { kind: 'values', rows: rows.slice(first, end), ids: own }
      : computed(first, own);
    branches.push({ node, ids: own });
  }
  return { kind: 'union', branches, ids };
}
