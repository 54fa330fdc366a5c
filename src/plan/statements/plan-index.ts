import type { AnySpec } from '../../operators/registry.js';
import type { Name, Statement } from '../../sql/ast.js';
import { partsOf } from '../../storage/names.js';
import type { TableSchema } from '../../storage/schema.js';
import { TableVersion } from '../../storage/table-version.js';
import { didYouMean } from '../../types/nearest-match.js';
import { sameName } from '../bind/scope.js';
import { Flow, SpecBuilder } from '../lower/flow.js';
import { type CatalogPlan, NOTHING, type PipelinePlan, type Plan } from '../plan.js';
import type { PlanContext } from '../plan-context.js';
import { checkForeignKeys } from './references.js';
import { resolveKey } from './resolve-columns.js';
import { checkKeyCoversPartitioning } from './table-schema.js';

interface NamedIndex {
  readonly table: TableVersion;
  readonly position: number;
  readonly name: string;
}

/** An index is in the schema of its table. */
function indexesIn({ catalog }: PlanContext, schema: string): NamedIndex[] {
  return catalog.tables
    .filter((table) => sameName(partsOf(table.schema.name).schema, schema))
    .flatMap((table) =>
      table.schema.indexes.flatMap(({ name }, position) => (name === undefined ? [] : { table, position, name })),
    );
}

/** One task that gives a table's rowsets what its next schema needs. */
export function planTask(context: PlanContext, task: AnySpec & { schema: TableSchema }): PipelinePlan {
  const builder = new SpecBuilder(context);
  new Flow(builder, () => task, []).end({ kind: 'noopSink', title: 'NoopSink' });
  const { tables } = context;
  return { kind: 'pipelines', spec: builder.build(), columns: [], tables, inputs: [], target: task.schema };
}

/** A change that the table's rows need not follow. */
export function withSchema({ schema, tablets }: TableVersion, changes: Partial<TableSchema>): CatalogPlan {
  return { kind: 'catalog', tables: [[schema.name, new TableVersion({ ...schema, ...changes }, tablets)]] };
}

export function planCreateIndex(context: PlanContext, statement: Statement & { kind: 'createIndex' }): Plan {
  const table = context.table(statement.table);
  const { schema } = table;
  const { text: name, at } = statement.name;
  if (indexesIn(context, partsOf(schema.name).schema).some((index) => sameName(index.name, name))) {
    if (statement.ifNotExists) return NOTHING;
    throw context.error('BINDER', `Index "${name}" already exists`, at);
  }
  const index = {
    name,
    columns: [...new Set(statement.columns.flatMap((column) => resolveKey(context, schema, [column])))],
    isPrimary: false,
    isUnique: statement.isUnique,
  };
  checkKeyCoversPartitioning(context, schema, index, at);
  return planTask(context, {
    kind: 'indexBuild',
    title: `BuildIndex ${name} on ${schema.name}`,
    table: context.useTable(table),
    schema: { ...schema, indexes: [...schema.indexes, index] },
    sources: [...schema.indexes.keys(), -1],
  });
}

function indexesFor(context: PlanContext, name: Name): NamedIndex[] {
  return context.schemasFor(name).flatMap((schema) => indexesIn(context, schema));
}

export function indexNamed(context: PlanContext, name: Name): NamedIndex {
  const indexes = indexesFor(context, name);
  const found = indexes.find((index) => sameName(index.name, name.text));
  if (found) return found;
  const hint = didYouMean(
    name.text,
    indexes.map((index) => index.name),
  );
  throw context.unknownName(`Unknown index "${name.text}".${hint}`, name.at);
}

export function planDropIndex(context: PlanContext, { name, ifExists }: Statement & { kind: 'drop' }): Plan {
  if (ifExists && !indexesFor(context, name).some((index) => sameName(index.name, name.text))) return NOTHING;
  const { table, position } = indexNamed(context, name);
  const schema = { ...table.schema, indexes: table.schema.indexes.toSpliced(position, 1) };
  checkForeignKeys(context, schema, name.at);
  const tablets = table.tablets.map((tablet) =>
    tablet.map((entry) => ({ ...entry, indexes: entry.indexes.toSpliced(position, 1) })),
  );
  return { kind: 'catalog', tables: [[schema.name, new TableVersion(schema, tablets)]] };
}
