import { constantExpr } from '../../expr/expr.js';
import type { ReshapeSpec } from '../../operators/write/reshape.js';
import { isAllNull } from '../../storage/column-facts.js';
import { entriesOf } from '../../storage/rowset.js';
import type { ColumnSchema } from '../../storage/schema.js';
import { allStoredColumns } from '../../storage/schema.js';
import type { TableVersion } from '../../storage/table-version.js';
import { sameType } from '../../types/sql-type.js';
import type { Heap } from '../../wasm/heap.js';
import type { PipelinePlan } from '../plan.js';
import type { PlanContext } from '../plan-context.js';
import { planTask } from './plan-index.js';

/** Whether a column that `insert` made from NULLs is still without a value. SQL may have given it some since. */
export function isUntyped(heap: Heap, { schema, tablets }: TableVersion, column: number): boolean {
  if (schema.columns[column].inferred !== 'fromNulls') return false;
  return entriesOf(tablets).every(({ rowset }) => isAllNull(heap, rowset, column));
}

/** Gives a table's columns other types. It fails if a value would change. */
export function planRetype(
  context: PlanContext,
  table: TableVersion,
  columns: readonly ColumnSchema[],
): PipelinePlan | undefined {
  const { schema } = table;
  const sources: ReshapeSpec['sources'] = schema.columns.map(({ type }, column) => {
    if (sameType(type, columns[column].type)) return column;
    return isUntyped(context.request.heap, table, column)
      ? constantExpr(null, columns[column].type)
      : allStoredColumns(schema)[column];
  });
  return planTask(context, {
    kind: 'reshape',
    title: `Retype columns of ${schema.name}`,
    table: context.useTable(table),
    before: schema,
    schema: { ...schema, columns },
    sources,
  });
}
