import { castTo } from '../expr/build.js';
import { constantExpr } from '../expr/expr.js';
import type { Statement } from '../sql/ast.js';
import { foldName, type TableSchema } from '../storage/schema.js';
import type { TableVersion } from '../storage/table-version.js';
import { didYouMean } from '../types/nearest-match.js';
import { INTEGER } from '../types/sql-type.js';
import type { Input } from '../wasm/chunk-reader.js';
import { inputOf } from './bind/bind-from.js';
import { bindQuery, bindValues } from './bind/bind-query.js';
import { type Relation, sameName } from './bind/scope.js';
import { columnFor } from './computed.js';
import { type Computed, extended } from './logical.js';
import { type PipelinePlan, planInto } from './plan.js';
import type { LooseName, PlanContext } from './plan-context.js';

/** The positions of the named columns or, when none is named, of all. */
export function resolveColumns(
  context: PlanContext,
  schema: Pick<TableSchema, 'name' | 'columns'>,
  names: readonly LooseName[],
): number[] {
  if (names.length === 0) return [...schema.columns.keys()];
  const seen = new Set<number>();
  return names.map(({ text, at }) => {
    const position = schema.columns.findIndex(({ name }) => sameName(name, text));
    const known = schema.columns.map(({ name }) => name);
    if (position < 0)
      throw context.error(
        'BINDER',
        `Unknown column "${text}" in table "${schema.name}".${didYouMean(text, known)}`,
        at,
      );
    if (seen.has(position)) throw context.error('BINDER', `Column "${text}" is named twice`, at);
    seen.add(position);
    return position;
  });
}

/** `targets` says which column of the table each column of the source goes to. The others are NULL. */
function planWrite(
  context: PlanContext,
  schema: TableSchema,
  existing: TableVersion | undefined,
  source: Relation,
  targets: readonly number[],
): PipelinePlan {
  const computed: Computed[] = [];
  const ids = schema.columns.map(({ type }, position) => {
    const given = source.columns[targets.indexOf(position)];
    const expr = given ? castTo(context.exprOf(given.id), type) : constantExpr(null, type);
    return expr.kind === 'column' ? expr.index : columnFor(context, computed, expr);
  });
  const table = existing && context.useTable(existing);
  const plan = planInto(context, extended(source.node, computed), ids, {
    kind: 'insertSink',
    title: `Insert into ${schema.name}`,
    schema,
    table,
  });
  return { ...plan, target: schema };
}

export function planInsert(
  context: PlanContext,
  { table: name, columns, query }: Statement & { kind: 'insert' },
): PipelinePlan {
  const table = context.table(name);
  const targets = resolveColumns(context, table.schema, columns);
  const types = targets.map((position) => table.schema.columns[position].type);
  const source = query.kind === 'values' ? bindValues(context, query, types) : bindQuery(context, query);
  if (source.columns.length !== targets.length) {
    throw context.error(
      'BINDER',
      `The INSERT fills ${targets.length} columns, but gives ${source.columns.length} values`,
      query.at,
    );
  }
  return planWrite(context, table.schema, table, source, targets);
}

/** Loads a file or JavaScript data, whose columns are matched by name. */
export function planLoad(context: PlanContext, table: TableVersion, input: Input, inputName: string): PipelinePlan {
  const names = input.columns.map(({ name }) => ({ text: name }));
  const targets = names.length > 0 ? resolveColumns(context, table.schema, names) : [];
  return planWrite(context, table.schema, table, inputOf(context, input, inputName), targets);
}

/** A new table of the source's columns. As in DuckDB, a repeated name gets a suffix, and a bare NULL is an INTEGER. */
export function planCreateFrom(context: PlanContext, name: string, source: Relation): PipelinePlan {
  const taken = new Set<string>();
  const columns = source.columns.map((column) => {
    let unique = column.name;
    for (let suffix = 1; taken.has(foldName(unique)); suffix++) unique = `${column.name}_${suffix}`;
    taken.add(foldName(unique));
    const { type } = context.columns[column.id];
    return { name: unique, type: type.name === 'NULL' ? INTEGER : type, notNull: false };
  });
  return planWrite(context, { name, columns, indexes: [] }, undefined, source, [...columns.keys()]);
}
