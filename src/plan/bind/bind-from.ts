import { asCondition, compare } from '../../expr/conditions.js';
import type { Expr } from '../../expr/expr.js';
import { call } from '../../functions/scalar/call.js';
import type { Alias, Name, TableExpression } from '../../sql/ast.js';
import { fullName, MAIN_SCHEMA, partsOf } from '../../storage/names.js';
import type { TableSchema } from '../../storage/schema.js';
import { allStoredColumns } from '../../storage/schema.js';
import { fieldColumnsOf, layOutColumns, type StoredColumn } from '../../storage/struct-columns.js';
import type { TableVersion } from '../../storage/table-version.js';
import { checkColumnCount } from '../../types/limits.js';
import { BIGINT, type Column, isStruct } from '../../types/sql-type.js';
import type { Input } from '../../wasm/chunk-reader.js';
import { columnFor, copyOf } from '../computed.js';
import { fileSetOf } from '../file-set-of.js';
import {
  type ColumnId,
  type Computed,
  conjunctsOf,
  extended,
  givesPairs,
  type JoinNode,
  type ScanNode,
} from '../logical.js';
import { isComputed } from '../opened-files.js';
import type { PlanContext } from '../plan-context.js';
import { listings, rare } from '../rare.js';
import type { Binder } from './binder.js';
import { ExpressionBinder } from './expression-binder.js';
import { bindNamedQuery } from './named-queries.js';
import { type NamedColumn, type OuterScope, type Relation, refusing, Scope, sameName, uniqueNames } from './scope.js';
import { Subqueries } from './subquery.js';
import { bindTableFunction } from './table-function.js';

type TableExpressionOf<Kind extends TableExpression['kind']> = TableExpression & { kind: Kind };

function named(columns: readonly Column[], ids: readonly ColumnId[]): NamedColumn[] {
  return columns.map(({ name }, position) => ({ name, id: ids[position] }));
}

/** What may stand before the name of one of the table's columns. */
export function qualifierOf(table: TableSchema, alias: string | undefined): Pick<NamedColumn, 'schema' | 'table'> {
  const { schema, name } = partsOf(table.name);
  return alias === undefined ? { schema, table: name } : { table: alias };
}

/** Gives ids to the named columns and to the fields of their structs, in the order of `stored`. */
function addWithFields(
  context: PlanContext,
  stored: readonly StoredColumn[],
  names: readonly string[],
  table?: TableVersion,
): ColumnId[] {
  const ids: ColumnId[] = new Array(stored.length);
  const add = (source: StoredColumn, name: string): ColumnId => {
    const { column, type } = source;
    const fields = isStruct(type)
      ? fieldColumnsOf(source).map((field, position) =>
          add(field, `${name}.${type.fields[position].name || position + 1}`),
        )
      : undefined;
    ids[column] = context.addColumn({ name, type, origin: table && { table, column }, fields });
    return ids[column];
  };
  for (const [column, name] of names.entries()) add(stored[column], name);
  return ids;
}

export function scanOf(context: PlanContext, table: TableVersion, alias?: string): Relation & { node: ScanNode } {
  const { columns } = table.schema;
  const qualifier = qualifierOf(table.schema, alias);
  const names = columns.map(({ name }) => `${qualifier.table}.${name}`);
  const ids = addWithFields(context, allStoredColumns(table.schema), names, table);
  ids.push(context.addColumn({ name: `${qualifier.table}.ref`, type: BIGINT }));
  const node: ScanNode = { kind: 'scan', table, tablePosition: context.useTable(table), ids };
  return { node, columns: named(columns, ids).map((column) => ({ ...column, ...qualifier })) };
}

/** The table's rows, which are numbered if the statement has asked for their `rowid`. */
export function withRowids(
  context: PlanContext,
  { node: scan, columns }: Relation & { node: ScanNode },
): Relation | undefined {
  const isNumbered = context.request.numberedTables?.includes(scan.table.schema.id);
  const node = isNumbered ? rare(context)?.withRowids(context, scan) : scan;
  return node && { node, columns: columns.map((column) => ({ ...column, source: node })) };
}

export function inputOf(context: PlanContext, input: Input, name: string): Relation {
  checkColumnCount(input.columns.length);
  const ids = input.readsFields
    ? addWithFields(
        context,
        layOutColumns(input.columns.map(({ type }) => type)),
        input.columns.map((column) => column.name),
      )
    : input.columns.map((column) => context.addColumn(column));
  if (input.isParquet)
    for (const [column, id] of ids.entries())
      context.columns[id] = { ...context.columns[id], statistics: () => input.statisticsOf?.(column) };
  const position = context.inputs.push(input) - 1;
  return {
    node: { kind: 'input', name, input: position, rowCount: input.estimatedRows, ids, isParquet: input.isParquet },
    columns: named(input.columns, ids),
  };
}

function withAlias(
  context: PlanContext,
  relation: Relation | undefined,
  alias: Alias | undefined,
  defaultName?: string,
  defaultSchema?: string,
): Relation | undefined {
  if (!relation) return undefined;
  const { node, columns } = relation;
  if (alias && alias.columns.length > columns.length) {
    throw context.error(
      'BINDER',
      `"${alias.name.text}" has ${columns.length} columns, but ${alias.columns.length} are named`,
      alias.name.at,
    );
  }
  const table = alias?.name.text ?? defaultName;
  const schema = alias ? undefined : defaultSchema;
  const names = uniqueNames(columns.map(({ name }, position) => alias?.columns[position]?.text ?? name));
  // Two columns with one definition are still two columns, which a grouping set may treat differently.
  const seen = new Set<ColumnId>();
  const copies: Computed[] = [];
  const ids = columns.map(({ id }) =>
    seen.size < seen.add(id).size ? id : copyOf(context, copies, context.exprOf(id)),
  );
  const source = extended(node, copies);
  return {
    node: source,
    columns: ids.map((id, position) => ({
      schema,
      table,
      source,
      id,
      name: names[position],
      otherName: columns[position].otherName,
    })),
  };
}

function usingColumn(context: PlanContext, { columns }: Relation, name: Name): NamedColumn {
  const scope = new Scope(context, columns);
  const column = scope.findOwn(undefined, name);
  if (!column) throw scope.unknownColumn(undefined, name);
  return column;
}

/** What a `NATURAL` join is `USING`. */
function commonNames(context: PlanContext, left: Relation, right: Relation, at: number): Name[] {
  const [ours, theirs] = [left, right].map(({ columns }) => columns.filter(({ isHidden }) => !isHidden));
  const common = ours.filter(({ name }) => theirs.some((column) => sameName(column.name, name)));
  if (common.length === 0)
    throw context.error('BINDER', 'The sides of a NATURAL JOIN have no column name in common', at);
  return common.map(({ name }) => ({ text: name, at }));
}

function bindJoin(
  binder: Binder,
  join: TableExpressionOf<'join'>,
  outer: OuterScope | undefined,
): Relation | undefined {
  const { context } = binder;
  context.bindingSize.enter(join, 'term');
  const left = bindFrom(binder, join.left, outer);
  if (!left) return undefined;
  const earlier =
    join.type === 'right' || join.type === 'full' || join.pairing
      ? refusing(
          context,
          left.columns,
          `on the other side of this ${(join.pairing ?? join.type).toUpperCase()} JOIN`,
          outer,
        )
      : new Scope(context, left.columns, outer);
  const candidates = bindFrom(binder, join.right, earlier);
  const right =
    candidates && join.nearest ? rare(context)?.nearestRows(binder, candidates, join.nearest, earlier) : candidates;
  context.bindingSize.leave('term');
  return right && joinRelations(binder, join, left, right, outer, join.right.at);
}

/** `rightAt` is where the right side was written. */
export function joinRelations(
  binder: Binder,
  join: Omit<TableExpressionOf<'join'>, 'kind' | 'left' | 'right'>,
  left: Relation,
  right: Relation,
  outer: OuterScope | undefined,
  rightAt: number,
): Relation | undefined {
  const { context } = binder;
  let columns = [...left.columns, ...right.columns];
  if (join.pairing === 'positional') {
    const pairs = rare(context)?.positionalJoin(context, [left.node, right.node], join.at);
    return pairs && { node: pairs, columns };
  }
  const scope = new Scope(context, columns, outer);
  const subqueries = new Subqueries(binder, scope);
  const clause = join.pairing ? { name: 'the condition of an ASOF JOIN' } : { name: 'a join condition', subqueries };
  const on = join.on && new ExpressionBinder(context, scope, clause).bind(join.on);
  if (context.need) return undefined;
  const conditions: Expr[] = on ? [...conjunctsOf(asCondition(on))] : [];
  const coalesced: Computed[] = [];
  const using = join.using === 'natural' ? commonNames(context, left, right, rightAt) : join.using;
  for (const name of using ?? []) {
    const first = usingColumn(context, left, name);
    const second = usingColumn(context, right, name);
    const operator = join.pairing && name === using?.at(-1) ? '>=' : '=';
    conditions.push(
      context.located(name.at, () => compare(operator, context.exprOf(first.id), context.exprOf(second.id))),
    );
    // The pair shows as one column, in the place of the first, with the values of the side that keeps all its rows.
    const kept = join.type === 'right' ? second : first;
    const either = (): Expr => call('coalesce', [context.exprOf(first.id), context.exprOf(second.id)]);
    const id = join.type === 'full' ? columnFor(context, coalesced, context.located(name.at, either)) : kept.id;
    const hidden = { ...first, isHidden: true };
    const merged = id === first.id ? [first] : [{ name: kept.name, id }, hidden];
    columns = columns.flatMap((column) =>
      column === first ? merged : column === second ? { ...second, isHidden: true } : column,
    );
  }
  const node: JoinNode =
    join.type === 'right'
      ? { kind: 'join', type: 'left', left: right.node, right: left.node, conditions }
      : { kind: 'join', type: join.type, left: left.node, right: right.node, conditions };
  const at = join.on?.at ?? join.at;
  const sides = { left: left.node, right: right.node, conditions };
  const rows = join.pairing ? rare(context)?.asOfJoin(context, join.type, sides, at) : subqueries.join(node, at);
  return rows && { node: extended(rows, coalesced), columns: givesPairs(node.type) ? columns : left.columns };
}

/** A table of the same name comes first. */
export function bindSystemView(context: PlanContext, name: Name): Relation | undefined {
  const full = fullName(name.text, name.schema);
  const mayBeOne = /^(information_schema\.|(duckdb|morseldb|pg|pragma|sqlite)_)/i.test(full);
  return mayBeOne && !context.catalog.findTable(full) ? listings(context)?.bindSystemView(context, name) : undefined;
}

/** A `WITH` query comes first, and then a view, a table or a system view. */
function bindNamed(binder: Binder, { name: given, alias }: TableExpressionOf<'table'>): Relation | undefined {
  const { context } = binder;
  const name = context.resolve(given);
  const found =
    bindNamedQuery(binder, given, context.catalog.nameOf(name.text, name.schema)) ?? bindSystemView(context, name);
  if (context.need) return undefined;
  const relation = found ?? withRowids(context, scanOf(context, context.table(name), alias?.name.text ?? name.text));
  return withAlias(context, relation, alias, name.text, name.schema ?? MAIN_SCHEMA);
}

function bindFile(context: PlanContext, { file, alias }: TableExpressionOf<'file'>): Relation | undefined {
  const reference = isComputed(file) ? rare(context)?.resolveFile(context, file) : file;
  const files = reference && fileSetOf(context, reference);
  if (!files) return undefined;
  const stem = files.name.replace(/^.*[/\\]/, '').replace(/\..*$/, '');
  return withAlias(context, inputOf(context, files, files.name), alias, stem);
}

export function bindFrom(binder: Binder, from: TableExpression, outer: OuterScope | undefined): Relation | undefined {
  const { context } = binder;
  switch (from.kind) {
    case 'table':
      return bindNamed(binder, from);
    case 'describe':
      return withAlias(context, listings(context)?.describe(binder, from), from.alias);
    case 'file':
      return bindFile(context, from);
    case 'function':
      return withAlias(context, bindTableFunction(binder, from, outer), from.alias, from.name.text);
    case 'subquery':
      return withAlias(context, binder.query(from.query, outer), from.alias);
    case 'summarize': {
      const source = binder.query(from.query, undefined);
      return withAlias(context, source && rare(context)?.summarize(binder, source, from.at), from.alias);
    }
    case 'pivot': {
      const source = bindFrom(binder, from.source, outer);
      return withAlias(context, source && rare(context)?.bindPivot(binder, from, source, outer), from.alias);
    }
    case 'unpivot': {
      const source = bindFrom(binder, from.source, outer);
      return withAlias(context, source && rare(context)?.bindUnpivot(binder, from, source, outer), from.alias);
    }
    case 'sample': {
      const source = bindFrom(binder, from.source, outer);
      const node = source && rare(context)?.sampled(context, source.node, from, from.at);
      return node && { node, columns: source.columns };
    }
    case 'join':
      return bindJoin(binder, from, outer);
  }
}
