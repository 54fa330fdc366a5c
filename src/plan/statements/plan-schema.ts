import type { Name, Statement } from '../../sql/ast.js';
import { definitionKey } from '../../storage/definition.js';
import { INFORMATION_SCHEMA, MAIN_SCHEMA, partsOf } from '../../storage/names.js';
import { tabletCountOf } from '../../storage/schema.js';
import { TableVersion } from '../../storage/table-version.js';
import { bindQuery } from '../bind/bind-query.js';
import { renamed } from '../bind/named-queries.js';
import { type Relation, sameName } from '../bind/scope.js';
import { type CatalogPlan, NOTHING, type Plan } from '../plan.js';
import type { PlanContext } from '../plan-context.js';
import { droppingTables } from './drop-tables.js';
import { planCreateFrom } from './plan-insert.js';
import { schemaOf } from './table-schema.js';

export function planCreateTable(
  context: PlanContext,
  statement: Statement & { kind: 'createTable' | 'createTableAs' },
): Plan | undefined {
  const placed = context.placed(statement.name);
  const name = context.fullName(placed);
  const { catalog } = context;
  if (statement.ifNotExists && catalog.hasName(name)) return NOTHING;
  context.refuseView(placed);
  const old = catalog.findTable(name)?.schema;
  if (old && !statement.orReplace) throw context.error('BINDER', `Table "${name}" already exists`, statement.name.at);
  // This only looks for a foreign key that refers to the old table.
  if (old) droppingTables(context, [old], placed.at);
  if (statement.kind === 'createTableAs') {
    const source = withColumnNames(context, statement);
    return source && planCreateFrom(context, name, source);
  }
  const schema = schemaOf(context, name, statement);
  return { kind: 'catalog', tables: [[name, new TableVersion(schema, new Array(tabletCountOf(schema)).fill([]))]] };
}

/** The query of a `CREATE ... AS`, whose first columns the statement may name. */
export function withColumnNames(
  context: PlanContext,
  { name, columns, query }: Statement & { kind: 'createTableAs' | 'createView' },
): Relation | undefined {
  const relation = bindQuery(context, query);
  if (!relation) return undefined;
  const width = relation.columns.length;
  if (columns.length > width)
    throw context.error('BINDER', `"${name.text}" has ${width} columns, but ${columns.length} are named`, name.at);
  return renamed(
    relation,
    columns.map(({ text }) => text),
  );
}

export function planDropTable(context: PlanContext, { name, others, ifExists }: Statement & { kind: 'drop' }): Plan {
  const names = [name, ...others].filter((given) => !ifExists || context.exists(given));
  return names.length === 0
    ? NOTHING
    : droppingTables(
        context,
        names.map((given) => context.table(given).schema),
        name.at,
      );
}

/** The removal of all that is in the schema. */
function emptied(context: PlanContext, { text, at }: Name, cascades: boolean): CatalogPlan {
  if (sameName(text, MAIN_SCHEMA) || sameName(text, INFORMATION_SCHEMA))
    throw context.error('BINDER', `Schema "${text}" is built in`, at);
  const { catalog } = context;
  const removals = (names: readonly string[]): [string][] =>
    names.filter((name) => sameName(partsOf(name).schema, text)).map((name) => [name]);
  const held = catalog.tables.flatMap(({ schema }) => (sameName(partsOf(schema.name).schema, text) ? schema : []));
  const { tables = [], definitions: owned = [] } = droppingTables(context, held, at);
  const views = removals(catalog.views.map(({ name }) => name));
  const definitions = [
    ...catalog.definitions.flatMap(({ kind, name }) =>
      removals([name]).map((): [string] => [definitionKey(kind, name)]),
    ),
    ...owned,
  ];
  const [first] = [...tables, ...views, ...definitions];
  if (first && !cascades)
    throw context.error(
      'BINDER',
      `Schema "${text}" holds "${first}". Use DROP SCHEMA ... CASCADE to drop all in it`,
      at,
    );
  return { kind: 'catalog', tables, views, definitions };
}

export function planCreateSchema(
  context: PlanContext,
  { name, ifNotExists, orReplace }: Statement & { kind: 'createSchema' },
): Plan {
  const exists = context.catalog.findSchema(name.text) !== undefined;
  if (exists && ifNotExists) return NOTHING;
  if (exists && !orReplace) throw context.error('BINDER', `Schema "${name.text}" already exists`, name.at);
  return { ...emptied(context, name, false), schemas: [[name.text, name.text]] };
}

export function planDropSchema(context: PlanContext, { name, ifExists, cascades }: Statement & { kind: 'drop' }): Plan {
  if (ifExists && context.catalog.findSchema(name.text) === undefined) return NOTHING;
  return { ...emptied(context, name, cascades), schemas: [[context.schema(name)]] };
}
