import { castTo } from '../../expr/coercion.js';
import { columnsOf, constantExpr, type Expr } from '../../expr/expr.js';
import type { Expression, Formula, SelectItem, Write } from '../../sql/ast.js';
import type { TableSchema } from '../../storage/schema.js';
import { qualifierOf } from '../bind/bind-from.js';
import { bindRowwise } from '../bind/bind-query.js';
import { ExpressionBinder } from '../bind/expression-binder.js';
import { Scope } from '../bind/scope.js';
import { columnFor } from '../computed.js';
import { type ColumnId, type Computed, extended, type LogicalNode, type WriteNode } from '../logical.js';
import type { PipelinePlan } from '../plan.js';
import type { PlanContext } from '../plan-context.js';
import { planInto, planResult } from '../plan-into.js';
import { bindFormula, generationOrder } from './formulas.js';
import { rulesOf } from './rules.js';

/** Rows, and a column for each of a table's, in its order and of its type. */
export interface TableRows {
  readonly node: LogicalNode;
  readonly ids: readonly ColumnId[];
}

export type Returning = Pick<Write, 'alias'> & { readonly returning: readonly SelectItem[] };

export const NO_RETURNING: Returning = { returning: [] };

/** Rows of a table, from an expression for each of its columns. Those for generated columns are passed over. */
export function tableRowsOf(
  context: PlanContext,
  schema: TableSchema,
  node: LogicalNode,
  values: readonly Expr[],
): TableRows {
  const idOf = (value: Expr, position: number, computed: Computed[]): ColumnId => {
    const expr = castTo(value, schema.columns[position].type);
    return expr.kind === 'column' ? expr.index : columnFor(context, computed, expr);
  };
  let computed: Computed[] = [];
  let rows = node;
  const ids = values.map((value, position) =>
    schema.columns[position].generated ? -1 : idOf(value, position, computed),
  );
  for (const position of generationOrder(schema)) {
    const value = bindFormula(
      context,
      schema,
      ids,
      schema.columns[position].generated as Formula,
      'a generated column',
    );
    if (computed.some(({ id }) => columnsOf(value).has(id))) [rows, computed] = [extended(rows, computed), []];
    ids[position] = idOf(value, position, computed);
  }
  return { node: extended(rows, computed), ids };
}

/** If a position is given, the default's errors point there, and not into its own text. */
export function bindDefault(
  context: PlanContext,
  { name: table }: TableSchema,
  value: Expression,
  at: number = -1,
): Expr {
  return new ExpressionBinder(context, new Scope(context, []), { name: 'a default' }).bind({
    kind: 'default',
    value,
    table,
    at,
  });
}

export function defaultOf(context: PlanContext, schema: TableSchema, position: number): Expr {
  const { default: value, type } = schema.columns[position];
  return value ? castTo(bindDefault(context, schema, value, 0), type) : constantExpr(null, type);
}

/** The value, with the keyword `DEFAULT` spelled out. */
export function orDefault(value: Expression, schema: TableSchema, position: number): Expression {
  if (value.kind !== 'default') return value;
  return { ...value, value: schema.columns[position].default ?? { kind: 'null', at: value.at }, table: schema.name };
}

/** The columns that can change when these are assigned. */
export function withGenerated({ columns }: TableSchema, assigned: readonly number[]): number[] {
  return [...assigned, ...columns.flatMap(({ generated }, position) => (generated ? position : []))];
}

export function uniqueIndexesOf({ indexes }: TableSchema): number[] {
  return indexes.flatMap(({ isUnique }, position) => (isUnique ? position : []));
}

export function touches(schema: TableSchema, index: number, columns: readonly number[]): boolean {
  return schema.indexes[index].columns.some((column) => columns.includes(column));
}

/** The plan of any write. `RETURNING` sees `rows`: those added or, by a `DELETE`, those removed. An update can differ only in the columns `changed`. */
export function planChange(
  context: PlanContext,
  rows: TableRows,
  { changed, ...change }: Omit<WriteNode, 'kind' | 'child' | 'rules'> & { changed?: readonly number[] },
  { alias, returning }: Returning,
): PipelinePlan | undefined {
  const { schema } = change;
  const rules = rulesOf(context, schema, change.added !== undefined, change.deleted !== undefined, changed);
  if (context.need) return undefined;
  const node: WriteNode = { kind: 'write', child: rows.node, ...change, rules };
  if (returning.length === 0)
    return { ...planInto(context, node, [], { kind: 'noopSink', title: 'NoopSink' }), target: schema };
  const columns = schema.columns.map(({ name }, position) => ({
    name,
    id: rows.ids[position],
    ...qualifierOf(schema, alias?.text),
  }));
  const returned = bindRowwise(context, { node, columns }, returning, undefined, 'RETURNING');
  return returned && { ...planResult(context, returned), target: schema };
}
