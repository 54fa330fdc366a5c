// An upsert is an index join of the new rows with their table: an anti join to leave out those that conflict, or a left
// join to find the rows that they replace.

import { castTo } from '../../expr/coercion.js';
import { asCondition, caseWhen, compare, conjunction, isNull, not } from '../../expr/conditions.js';
import { constantExpr, type Expr } from '../../expr/expr.js';
import type { CarriedColumn } from '../../operators/write/deduplicate.js';
import type { KeptRow } from '../../operators/write/repeated-keys.js';
import type { OnConflict } from '../../sql/ast.js';
import type { TableSchema } from '../../storage/schema.js';
import type { TableVersion } from '../../storage/table-version.js';
import { hasDistinctEquals } from '../../types/sql-type.js';
import { scanOf } from '../bind/bind-from.js';
import { binderFor } from '../bind/bind-query.js';
import { ExpressionBinder } from '../bind/expression-binder.js';
import { Scope } from '../bind/scope.js';
import { Subqueries } from '../bind/subquery.js';
import { columnFor } from '../computed.js';
import {
  type ColumnId,
  type Computed,
  extended,
  filtered,
  type JoinNode,
  rowRefOf,
  type ScanNode,
} from '../logical.js';
import type { PipelinePlan } from '../plan.js';
import type { PlanContext } from '../plan-context.js';
import { hasOneRow } from '../properties/keys.js';
import {
  orDefault,
  planChange,
  type Returning,
  type TableRows,
  tableRowsOf,
  touches,
  uniqueIndexesOf,
  withGenerated,
} from './change.js';
import { resolveColumns, resolveWritable } from './resolve-columns.js';

export interface Conflict extends Omit<OnConflict, 'at'> {
  readonly at?: number;
  /** Which row counts, among the new rows that have the same key. */
  readonly keptRow: KeptRow;
  /**
   * In a replace, some columns may be given by only some rows. This maps the position of each to a BOOLEAN column that
   * is true in those rows.
   */
  readonly marks?: ReadonlyMap<number, ColumnId>;
}

/** The unique indexes on which a conflict is no error. */
function conflictIndexes(
  context: PlanContext,
  schema: TableSchema,
  { columns: names, action, at }: Conflict,
): number[] {
  const unique = uniqueIndexesOf(schema);
  if (unique.length === 0)
    throw context.error('BINDER', `Table "${schema.name}" has no primary or unique key for a row to conflict on`, at);
  if (names.length > 0) {
    const columns = [...new Set(names.flatMap((name) => resolveColumns(context, schema, [name])))];
    const named = unique.find((index) => schema.indexes[index].columns.toSorted().join() === columns.toSorted().join());
    if (named === undefined)
      throw context.error(
        'BINDER',
        `No primary or unique key of "${schema.name}" has exactly these columns`,
        names[0].at,
      );
    return [named];
  }
  if (action === 'nothing' || unique.length === 1) return unique;
  if (action === 'replace' && schema.indexes[0].isPrimary) return [0];
  throw context.error(
    'BINDER',
    `Table "${schema.name}" has several keys: name one, as in ON CONFLICT (columns) DO UPDATE`,
    at,
  );
}

function joinOnKey(
  context: PlanContext,
  type: 'left' | 'anti',
  { node, ids }: TableRows,
  scan: ScanNode,
  index: number,
): JoinNode {
  const { columns } = scan.table.schema.indexes[index];
  const conditions = columns.map((column) =>
    compare('=', context.exprOf(scan.ids[column]), context.exprOf(ids[column])),
  );
  // A hash table of the target would take memory in proportion to the table, and not to the write.
  return { kind: 'join', type, left: node, right: scan, conditions, wantedMethod: 'index' };
}

function deduplicated(
  { node, ids }: TableRows,
  keys: readonly (readonly number[])[],
  keptRow: KeptRow,
  carried?: readonly CarriedColumn[],
): TableRows {
  if (hasOneRow(node, true)) return { node, ids };
  const uniqueKeys = keys.map((key) => key.map((column) => ids[column]));
  return { ids, node: { kind: 'deduplicate', child: node, uniqueKeys, keptRow, carried } };
}

/**
 * Among the new rows with one key, the last that gives a column has its say. But the first one makes a row that is new,
 * so it must give each column that can be neither NULL nor a default. `lacks` has a BOOLEAN that says if it does not.
 */
function mergedByKey(
  context: PlanContext,
  schema: TableSchema,
  given: TableRows,
  key: readonly number[],
  { keptRow, marks }: Conflict,
): TableRows & { readonly lacks: ReadonlyMap<number, ColumnId> } {
  const carried: CarriedColumn[] = [];
  const computed: Computed[] = [];
  const lacks = new Map<number, ColumnId>();
  for (const [position, mark] of marks ?? []) {
    if (key.includes(position)) continue;
    carried.push({ columns: [given.ids[position], mark], mark });
    const column = schema.columns[position];
    if (column.notNull && !column.default) lacks.set(position, columnFor(context, computed, not(context.exprOf(mark))));
  }
  if (lacks.size > 0) carried.push({ columns: [...lacks.values()] });
  return { ...deduplicated({ ...given, node: extended(given.node, computed) }, [key], keptRow, carried), lacks };
}

function planIgnoring(
  context: PlanContext,
  table: TableVersion,
  given: TableRows,
  indexes: readonly number[],
  returning: Returning,
): PipelinePlan | undefined {
  const { schema } = table;
  let rows = given;
  for (const index of indexes)
    rows = { ids: rows.ids, node: joinOnKey(context, 'anti', rows, scanOf(context, table).node, index) };
  rows = deduplicated(
    rows,
    indexes.map((index) => schema.indexes[index].columns),
    'first',
  );
  const checkedIndexes = uniqueIndexesOf(schema).filter((index) => !indexes.includes(index));
  return planChange(
    context,
    rows,
    { schema, table: context.useTable(table), added: rows.ids, checkedIndexes },
    returning,
  );
}

/** `targets` are the columns that the statement gives. A replace keeps the others' values, as in DuckDB. */
export function planUpsert(
  context: PlanContext,
  table: TableVersion,
  given: TableRows,
  targets: readonly number[],
  conflict: Conflict,
  returning: Returning,
): PipelinePlan | undefined {
  const { schema } = table;
  const { action } = conflict;
  const indexes = conflictIndexes(context, schema, conflict);
  if (action === 'nothing') return planIgnoring(context, table, given, indexes, returning);

  const [index] = indexes;
  const key = schema.indexes[index].columns;
  const existing = scanOf(context, table, returning.alias?.text);
  const excluded = schema.columns.map(({ name }, column) => ({
    name,
    id: given.ids[column],
    table: 'excluded',
    isHidden: true,
  }));
  const scope = new Scope(context, [...existing.columns, ...excluded]);
  const subqueries = new Subqueries(binderFor(context), scope);
  const binder = new ExpressionBinder(context, scope, { name: 'DO UPDATE', subqueries });
  const assigned =
    action === 'replace'
      ? targets.filter((column) => !key.includes(column))
      : resolveWritable(
          context,
          schema,
          action.map(({ column }) => column),
        );
  const ref = rowRefOf(existing.node);
  const isNew = isNull(context.exprOf(ref));
  const merged = mergedByKey(context, schema, given, key, conflict);
  const values = schema.columns.map((column, position): Expr => {
    const fresh = context.exprOf(given.ids[position]);
    const mark = conflict.marks?.get(position);
    if (mark !== undefined && !key.includes(position)) {
      const branches = [{ when: conjunction('or', [isNew, context.exprOf(mark)]), result: fresh }];
      const lack = merged.lacks.get(position);
      if (lack !== undefined)
        branches.unshift({
          when: conjunction('and', [isNew, context.exprOf(lack)]),
          result: constantExpr(null, column.type),
        });
      return caseWhen(branches, context.exprOf(existing.node.ids[position]));
    }
    const place = assigned.indexOf(position);
    // A key that only equals the new row's, as 1 day does 24 hours, keeps its own form.
    const isSameKey = key.includes(position) && !hasDistinctEquals(column.type);
    if (place < 0 ? isSameKey : action === 'replace') return fresh;
    const updated =
      place < 0 || action === 'replace'
        ? context.exprOf(existing.node.ids[position])
        : binder.bind(orDefault(action[place].value, schema, position));
    const isFresh = updated.kind === 'column' && updated.index === given.ids[position];
    return isFresh ? fresh : caseWhen([{ when: isNew, result: fresh }], castTo(updated, column.type));
  });

  const joined = joinOnKey(context, 'left', merged, existing.node, index);
  const wanted = conflict.where ? [conjunction('or', [isNew, asCondition(binder.bind(conflict.where))])] : [];
  const rows = tableRowsOf(context, schema, filtered(subqueries.extend(joined), wanted), values);
  const checkedIndexes = uniqueIndexesOf(schema).filter(
    (other) => other !== index || touches(schema, index, withGenerated(schema, assigned)),
  );
  return planChange(
    context,
    rows,
    { schema, table: context.useTable(table), deleted: ref, added: rows.ids, checkedIndexes },
    returning,
  );
}
