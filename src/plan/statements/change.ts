import { castTo } from '../../expr/coercion.js';
import { constantExpr, type Expr } from '../../expr/expr.js';
import type { Expression, SelectItem, Write } from '../../sql/ast.js';
import type { ColumnSchema, TableSchema } from '../../storage/schema.js';
import { qualifierOf } from '../bind/bind-from.js';
import { bindRowwise } from '../bind/bind-query.js';
import { ExpressionBinder } from '../bind/expression-binder.js';
import { Scope } from '../bind/scope.js';
import { columnFor } from '../computed.js';
import { type ColumnId, type Computed, extended, type LogicalNode, type WriteNode } from '../logical.js';
import { type PipelinePlan, planInto, planResult } from '../plan.js';
import type { PlanContext } from '../plan-context.js';

/** Rows, and a column for each of a table's, in its order and of its type. */
export interface TableRows {
  readonly node: LogicalNode;
  readonly ids: readonly ColumnId[];
}

export type Returning = Pick<Write, 'alias'> & { readonly returning: readonly SelectItem[] };

export const NO_RETURNING: Returning = { returning: [] };

/** Rows of a table, from an expression for each of its columns. */
export function tableRowsOf(
  context: PlanContext,
  schema: TableSchema,
  node: LogicalNode,
  values: readonly Expr[],
): TableRows {
  const computed: Computed[] = [];
  const ids = values.map((value, position) => {
    const expr = castTo(value, schema.columns[position].type);
    return expr.kind === 'column' ? expr.index : columnFor(context, computed, expr);
  });
  return { node: extended(node, computed), ids };
}

export function defaultOf(context: PlanContext, column: ColumnSchema): Expr {
  if (!column.default) return constantExpr(null, column.type);
  return castTo(
    new ExpressionBinder(context, new Scope(context, []), { name: 'a default' }).bind(column.default),
    column.type,
  );
}

/** The value, with the keyword `DEFAULT` spelled out. */
export function orDefault(value: Expression, column: ColumnSchema): Expression {
  return value.kind === 'default' ? (column.default ?? { kind: 'null', at: value.at }) : value;
}

export function uniqueIndexesOf({ indexes }: TableSchema): number[] {
  return indexes.flatMap(({ isUnique }, position) => (isUnique ? position : []));
}

export function touches(schema: TableSchema, index: number, columns: readonly number[]): boolean {
  return schema.indexes[index].columns.some((column) => columns.includes(column));
}

/** The plan of any write. `RETURNING` sees `rows`: those added or, by a `DELETE`, those removed. */
export function planChange(
  context: PlanContext,
  rows: TableRows,
  change: Omit<WriteNode, 'kind' | 'child'>,
  { alias, returning }: Returning,
): PipelinePlan {
  const { schema } = change;
  const node: WriteNode = { kind: 'write', child: rows.node, ...change };
  if (returning.length === 0)
    return { ...planInto(context, node, [], { kind: 'noopSink', title: 'NoopSink' }), target: schema };
  const columns = schema.columns.map(({ name }, position) => ({
    name,
    id: rows.ids[position],
    ...qualifierOf(schema, alias?.text),
  }));
  return {
    ...planResult(context, bindRowwise(context, { node, columns }, returning, undefined, 'RETURNING')),
    target: schema,
  };
}
