import { caseWhen, compare } from '../../expr/build.js';
import { constantExpr, type Expr, isRowIndependent } from '../../expr/expr.js';
import { INTEGER } from '../../types/sql-type.js';
import { type ColumnId, type Computed, extended, type LogicalNode } from '../logical.js';
import type { PlanContext } from '../plan-context.js';
import type { Subqueries } from './subquery.js';

function valuesNode(byColumn: readonly (readonly Expr[])[], ids: readonly ColumnId[]): LogicalNode {
  return { kind: 'values', rows: byColumn[0].map((_, row) => byColumn.map((cells) => cells[row])), ids };
}

/** A values node reads no column. So a cell with a subquery or an outer column is filled in later, by its row's number. */
export function valuesOf(
  context: PlanContext,
  byColumn: readonly (readonly Expr[])[],
  ids: readonly ColumnId[],
  subqueries: Subqueries,
): LogicalNode {
  if (byColumn.every((cells) => cells.every(isRowIndependent))) return valuesNode(byColumn, ids);
  const numbers = byColumn[0].map((_, row) => constantExpr(row, INTEGER));
  const numberId = context.addColumn({ name: 'row', type: INTEGER });
  const plainIds = ids.map((id) => context.addColumn(context.columns[id]));
  const plain = byColumn.map((cells) =>
    cells.map((cell) => (isRowIndependent(cell) ? cell : constantExpr(null, cell.type))),
  );
  const filled = byColumn.map((cells, column): Computed => {
    const branches = cells.flatMap((result, row) =>
      isRowIndependent(result) ? [] : { when: compare('=', context.exprOf(numberId), numbers[row]), result },
    );
    const otherwise = context.exprOf(plainIds[column]);
    return { id: ids[column], expr: branches.length > 0 ? caseWhen(branches, otherwise) : otherwise };
  });
  return extended(subqueries.extend(valuesNode([...plain, numbers], [...plainIds, numberId])), filled);
}
