import type { AnySpec } from '../operators/registry.js';
import type { Name, Statement } from '../sql/ast.js';
import { tabletCountOf } from '../storage/schema.js';
import { TableVersion } from '../storage/table-version.js';
import { didYouMean } from '../types/nearest-match.js';
import { bindQuery } from './bind/bind-query.js';
import { sameName } from './bind/scope.js';
import { Flow, SpecBuilder } from './lower/flow.js';
import type { Plan } from './plan.js';
import type { PlanContext } from './plan-context.js';
import { resolveColumns } from './resolve-columns.js';
import { checkKeyCoversPartitioning, schemaOf } from './table-schema.js';
import { planCreateFrom } from './write/plan-insert.js';

const NOTHING: Plan = { kind: 'nothing' };

interface FoundIndex {
  readonly table: TableVersion;
  readonly position: number;
  readonly name: string;
}

function namedIndexes({ request }: PlanContext): FoundIndex[] {
  return [...request.manifest.tables.values()].flatMap((table) =>
    table.schema.indexes.flatMap(({ name }, position) => (name === undefined ? [] : { table, position, name })),
  );
}

function findIndex(context: PlanContext, { text }: Name): FoundIndex | undefined {
  return namedIndexes(context).find(({ name }) => sameName(name, text));
}

export function planCreateTable(
  context: PlanContext,
  statement: Statement & { kind: 'createTable' | 'createTableAs' },
): Plan {
  const { text: name, at } = statement.name;
  const { manifest } = context.request;
  if (statement.ifNotExists && manifest.hasName(name)) return NOTHING;
  context.refuseView(statement.name);
  if (manifest.findTable(name) && !statement.orReplace)
    throw context.error('BINDER', `Table "${name}" already exists`, at);
  if (statement.kind === 'createTableAs') return planCreateFrom(context, name, bindQuery(context, statement.query));

  const schema = schemaOf(context, name, statement);
  return { kind: 'catalog', name, table: new TableVersion(schema, new Array(tabletCountOf(schema)).fill([])) };
}

export function planCreateIndex(context: PlanContext, statement: Statement & { kind: 'createIndex' }): Plan {
  const table = context.table(statement.table);
  const { text: name, at } = statement.name;
  if (findIndex(context, statement.name)) {
    if (statement.ifNotExists) return NOTHING;
    throw context.error('BINDER', `Index "${name}" already exists`, at);
  }
  const { schema } = table;
  const index = {
    name,
    columns: resolveColumns(context, schema, statement.columns),
    isPrimary: false,
    isUnique: statement.isUnique,
  };
  checkKeyCoversPartitioning(context, schema, index, at);
  const target = { ...schema, indexes: [...schema.indexes, index] };
  const builder = new SpecBuilder(context);
  const build: AnySpec = {
    kind: 'indexBuild',
    title: `BuildIndex ${name} on ${schema.name}`,
    table: context.useTable(table),
    schema: target,
  };
  new Flow(builder, () => build, []).end({ kind: 'noopSink', title: 'NoopSink' });
  return { kind: 'pipelines', spec: builder.build(), columns: [], tables: context.tables, inputs: [], target };
}

export function planDrop(context: PlanContext, { object, name, ifExists }: Statement & { kind: 'drop' }): Plan {
  if (object === 'table') {
    if (ifExists && !context.request.manifest.hasName(name.text)) return NOTHING;
    return { kind: 'catalog', name: context.table(name).schema.name };
  }
  const found = findIndex(context, name);
  if (!found && ifExists) return NOTHING;
  if (!found) {
    const names = namedIndexes(context).map((index) => index.name);
    throw context.error('BINDER', `Unknown index "${name.text}".${didYouMean(name.text, names)}`, name.at);
  }
  const { table, position } = found;
  const schema = { ...table.schema, indexes: table.schema.indexes.toSpliced(position, 1) };
  const tablets = table.tablets.map((tablet) =>
    tablet.map((entry) => ({ ...entry, indexes: entry.indexes.toSpliced(position, 1) })),
  );
  return { kind: 'catalog', name: schema.name, table: new TableVersion(schema, tablets) };
}
