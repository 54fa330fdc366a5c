// The ways in which a table's rows come to suit its next schema, from the cheapest to the dearest.

import { constantExpr, type Expr } from '../../../expr/expr.js';
import type { Rules } from '../../../operators/write/constraints.js';
import { primaryKeyOf, type TableSchema } from '../../../storage/schema.js';
import type { TableVersion } from '../../../storage/table-version.js';
import { scanOf } from '../../bind/bind-from.js';
import type { ColumnId } from '../../logical.js';
import type { Plan } from '../../plan.js';
import type { PlanContext } from '../../plan-context.js';
import { NO_RETURNING, planChange, tableRowsOf, uniqueIndexesOf } from '../../statements/change.js';
import { planTask } from '../../statements/plan-index.js';
import { referenceOf } from '../../statements/references.js';
import { boundChecks } from '../../statements/rules.js';

/** `insert` widens the types that it inferred, which a constraint could not bear. */
export function withFixedTypes(schema: TableSchema): TableSchema {
  return {
    ...schema,
    columns: schema.columns.map((column) => (column.inferred ? { ...column, inferred: undefined } : column)),
  };
}

/** Writes every row anew. `newValue` gives a column from the old ones, or nothing if it stays as it is. */
export function planRewrite(
  context: PlanContext,
  table: TableVersion,
  schema: TableSchema,
  newValue?: (column: number, ids: readonly ColumnId[]) => Expr | undefined,
): Plan | undefined {
  const { node } = scanOf(context, table);
  const values = schema.columns.map(({ generated, type }, column) =>
    generated ? constantExpr(null, type) : (newValue?.(column, node.ids) ?? context.exprOf(node.ids[column])),
  );
  const rows = tableRowsOf(context, schema, node, values);
  return planChange(
    context,
    rows,
    { schema, mode: 'rewrite', added: rows.ids, checkedIndexes: uniqueIndexesOf(schema) },
    NO_RETURNING,
  );
}

/** Builds the indexes and checks the constraints that are new. The rows are sorted by their primary key, so a change of that rewrites them. */
export function planConstraints(
  context: PlanContext,
  table: TableVersion,
  schema: TableSchema,
  more: Rules['checks'] = [],
): Plan | undefined {
  const before = table.schema;
  if (primaryKeyOf(schema) !== primaryKeyOf(before)) return planRewrite(context, table, schema);
  const checks = schema.checks?.filter((check) => !before.checks?.includes(check));
  const keys = schema.foreignKeys?.filter((key) => !before.foreignKeys?.includes(key)) ?? [];
  return planTask(context, {
    kind: 'indexBuild',
    title: `Constrain ${schema.name}`,
    table: context.useTable(table),
    schema,
    sources: schema.indexes.map((index) => before.indexes.indexOf(index)),
    rules: {
      checks: [...boundChecks(context, schema, checks), ...more],
      references: keys.map((key) => referenceOf(context, schema, key)),
      referrers: [],
    },
  });
}
