import { castTo } from '../../expr/coercion.js';
import { asCondition, caseWhen } from '../../expr/conditions.js';
import { MARK_TYPE } from '../../io/data-column.js';
import type { DataInput } from '../../io/data-input.js';
import type { Query, Statement } from '../../sql/ast.js';
import type { Inference, TableSchema } from '../../storage/schema.js';
import type { TableVersion } from '../../storage/table-version.js';
import { concreteType } from '../../types/nested-type.js';
import type { Input } from '../../wasm/chunk-reader.js';
import { inputOf } from '../bind/bind-from.js';
import { binderFor, bindQuery, bindValues } from '../bind/bind-query.js';
import { ONE_EMPTY_ROW, type Relation, uniqueNames } from '../bind/scope.js';
import { columnFor } from '../computed.js';
import { type Computed, extended } from '../logical.js';
import type { PipelinePlan } from '../plan.js';
import type { PlanContext } from '../plan-context.js';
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
import { resolveTargets, resolveWritable } from './resolve-columns.js';

/**
 * `targets` says which column of the table each column of the source goes to. The others get their defaults,
 * and so do the rows in which a column's mark is false.
 */
function completeRows(
  context: PlanContext,
  schema: TableSchema,
  source: Relation,
  targets: readonly number[],
  marks?: Conflict['marks'],
): TableRows {
  const values = schema.columns.map((column, position) => {
    const given = source.columns[targets.indexOf(position)];
    if (!given) return defaultOf(context, schema, position);
    const mark = marks?.get(position);
    if (mark === undefined) return context.exprOf(given.id);
    const result = castTo(context.exprOf(given.id), column.type);
    return caseWhen([{ when: context.exprOf(mark), result }], defaultOf(context, schema, position));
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
  marks?: Conflict['marks'],
): PipelinePlan | undefined {
  const { schema } = table;
  const rows = completeRows(context, schema, source, targets, marks);
  if (conflict) return planUpsert(context, table, rows, targets, { ...conflict, marks }, returning);
  return planChange(
    context,
    rows,
    { schema, table: context.useTable(table), added: rows.ids, checkedIndexes: uniqueIndexesOf(schema) },
    returning,
  );
}

function bindInserted(
  context: PlanContext,
  schema: TableSchema,
  query: Query,
  targets: readonly number[],
): Relation | undefined {
  const columns = targets.map((position) => schema.columns[position]);
  const checkWidth = (width: number): void => {
    if (width !== targets.length)
      throw context.error('BINDER', `The INSERT fills ${targets.length} columns, but gives ${width} values`, query.at);
  };
  if (query.kind !== 'values') {
    const source = bindQuery(context, query);
    if (source) checkWidth(source.columns.length);
    return source;
  }
  checkWidth(query.rows[0].length);
  const rows = query.rows.map((row) => row.map((value, position) => orDefault(value, schema, targets[position])));
  return bindValues(
    binderFor(context),
    { ...query, rows },
    columns.map(({ type }) => type),
  );
}

export function planInsert(context: PlanContext, statement: Statement & { kind: 'insert' }): PipelinePlan | undefined {
  const { query, onConflict } = statement;
  const table = context.table(statement.table);
  const conflict: Conflict | undefined = onConflict && { ...onConflict, keptRow: 'first' };
  if (query && statement.isByName) {
    const source = bindQuery(context, query);
    if (!source) return undefined;
    const names = source.columns.map(({ name }) => ({ text: name, at: query.at }));
    return planAdding(context, table, source, resolveWritable(context, table.schema, names), conflict, statement);
  }
  const targets = query ? resolveTargets(context, table.schema, statement.columns) : [];
  const source = query ? bindInserted(context, table.schema, query, targets) : ONE_EMPTY_ROW;
  return source && planAdding(context, table, source, targets, conflict, statement);
}

/** The data, and by their positions in the table the marks of the columns that only some of its rows give. */
function withMarks(
  context: PlanContext,
  source: Relation,
  partial: readonly number[],
  targets: readonly number[],
): Relation & Pick<Conflict, 'marks'> {
  const { node, columns } = source;
  if (partial.length === 0 || node.kind !== 'input') return source;
  const ids = partial.map((index) => context.addColumn({ name: `has ${columns[index].name}`, type: MARK_TYPE }));
  const computed: Computed[] = [];
  const marks = new Map(
    partial.map((index, place) => [
      targets[index],
      columnFor(context, computed, asCondition(context.exprOf(ids[place]))),
    ]),
  );
  return { node: extended({ ...node, ids: [...node.ids, ...ids] }, computed), columns, marks };
}

/** Loads a file or JavaScript data, whose columns are matched by name. */
export function planLoad(
  context: PlanContext,
  table: TableVersion,
  input: Input & Partial<Pick<DataInput, 'partial'>>,
  inputName: string,
  onConflict: 'error' | 'replace' | 'ignore' = 'error',
): PipelinePlan | undefined {
  const targets = resolveWritable(
    context,
    table.schema,
    input.columns.map(({ name }) => ({ text: name })),
  );
  const canConflict = onConflict !== 'error' && uniqueIndexesOf(table.schema).length > 0;
  const conflict: Conflict =
    onConflict === 'replace'
      ? { action: 'replace', columns: [], keptRow: 'last' }
      : { action: 'nothing', columns: [], keptRow: 'first' };
  const source = withMarks(context, inputOf(context, input, inputName), input.partial ?? [], targets);
  return planAdding(context, table, source, targets, canConflict ? conflict : undefined, NO_RETURNING, source.marks);
}

/** A new table of the source's columns. As in DuckDB, a repeated name gets a suffix, and a bare NULL is an INTEGER. */
export function planCreateFrom(
  context: PlanContext,
  name: string,
  source: Relation,
  inferences: readonly Inference[] = [],
): PipelinePlan | undefined {
  const names = uniqueNames(source.columns.map((column) => column.name));
  const columns = source.columns.map((column, position) => {
    const { type } = context.columns[column.id];
    return {
      name: names[position],
      type: concreteType(type),
      notNull: false,
      inferred: inferences[position],
    };
  });
  const schema = { id: context.request.heap.kernels.nextId(), name, columns, indexes: [] };
  const rows = completeRows(context, schema, source, [...columns.keys()]);
  return planChange(context, rows, { schema, added: rows.ids, checkedIndexes: [] }, NO_RETURNING);
}
