import type { Query, Statement } from '../../sql/ast.js';
import type { TableSchema } from '../../storage/schema.js';
import type { TableVersion } from '../../storage/table-version.js';
import { INTEGER } from '../../types/sql-type.js';
import type { Input } from '../../wasm/chunk-reader.js';
import { inputOf } from '../bind/bind-from.js';
import { binderFor, bindQuery, bindValues } from '../bind/bind-query.js';
import { ONE_EMPTY_ROW, type Relation, uniqueNames } from '../bind/scope.js';
import type { PipelinePlan } from '../plan.js';
import type { PlanContext } from '../plan-context.js';
import { resolveColumns, resolveTargets } from '../resolve-columns.js';
import {
  defaultOf,
  NO_RETURNING,
  orDefault,
  planChange,
  type Returning,
  type TableRows,
  tableRowsOf,
  uniqueIndexesOf,
} from './change.js';
import { type Conflict, planUpsert } from './plan-upsert.js';

/** `targets` says which column of the table each column of the source goes to. The others get their defaults. */
function completeRows(
  context: PlanContext,
  schema: TableSchema,
  source: Relation,
  targets: readonly number[],
): TableRows {
  const values = schema.columns.map((column, position) => {
    const given = source.columns[targets.indexOf(position)];
    return given ? context.exprOf(given.id) : defaultOf(context, column);
  });
  return tableRowsOf(context, schema, source.node, values);
}

function planAdding(
  context: PlanContext,
  table: TableVersion,
  source: Relation,
  targets: readonly number[],
  conflict: Conflict | undefined,
  returning: Returning,
): PipelinePlan {
  const { schema } = table;
  const rows = completeRows(context, schema, source, targets);
  if (conflict) return planUpsert(context, table, rows, targets, conflict, returning);
  return planChange(
    context,
    rows,
    { schema, table: context.useTable(table), added: rows.ids, checkedIndexes: uniqueIndexesOf(schema) },
    returning,
  );
}

function bindInserted(context: PlanContext, schema: TableSchema, query: Query, targets: readonly number[]): Relation {
  const columns = targets.map((position) => schema.columns[position]);
  const checkWidth = (width: number): void => {
    if (width !== targets.length)
      throw context.error('BINDER', `The INSERT fills ${targets.length} columns, but gives ${width} values`, query.at);
  };
  if (query.kind !== 'values') {
    const source = bindQuery(context, query);
    checkWidth(source.columns.length);
    return source;
  }
  checkWidth(query.rows[0].length);
  const rows = query.rows.map((row) => row.map((value, position) => orDefault(value, columns[position])));
  return bindValues(
    binderFor(context),
    { ...query, rows },
    columns.map(({ type }) => type),
  );
}

export function planInsert(context: PlanContext, statement: Statement & { kind: 'insert' }): PipelinePlan {
  const { query, onConflict } = statement;
  const table = context.table(statement.table);
  const conflict: Conflict | undefined = onConflict && { ...onConflict, keeper: 'first' };
  if (query && statement.isByName) {
    const source = bindQuery(context, query);
    const names = source.columns.map(({ name }) => ({ text: name, at: query.at }));
    return planAdding(context, table, source, resolveColumns(context, table.schema, names), conflict, statement);
  }
  const targets = query ? resolveTargets(context, table.schema, statement.columns) : [];
  const source = query ? bindInserted(context, table.schema, query, targets) : ONE_EMPTY_ROW;
  return planAdding(context, table, source, targets, conflict, statement);
}

/** Loads a file or JavaScript data, whose columns are matched by name. */
export function planLoad(
  context: PlanContext,
  table: TableVersion,
  input: Input,
  inputName: string,
  onConflict: 'error' | 'replace' | 'ignore' = 'error',
): PipelinePlan {
  const targets = resolveColumns(
    context,
    table.schema,
    input.columns.map(({ name }) => ({ text: name })),
  );
  const canConflict = onConflict !== 'error' && uniqueIndexesOf(table.schema).length > 0;
  const conflict: Conflict =
    onConflict === 'replace'
      ? { action: 'replace', columns: [], keeper: 'last' }
      : { action: 'nothing', columns: [], keeper: 'first' };
  return planAdding(
    context,
    table,
    inputOf(context, input, inputName),
    targets,
    canConflict ? conflict : undefined,
    NO_RETURNING,
  );
}

/** A new table of the source's columns. As in DuckDB, a repeated name gets a suffix, and a bare NULL is an INTEGER. */
export function planCreateFrom(context: PlanContext, name: string, source: Relation): PipelinePlan {
  const names = uniqueNames(source.columns.map((column) => column.name));
  const columns = source.columns.map((column, position) => {
    const { type } = context.columns[column.id];
    return { name: names[position], type: type.name === 'NULL' ? INTEGER : type, notNull: false };
  });
  const schema = { name, columns, indexes: [] };
  const rows = completeRows(context, schema, source, [...columns.keys()]);
  return planChange(context, rows, { schema, added: rows.ids, checkedIndexes: [] }, NO_RETURNING);
}
