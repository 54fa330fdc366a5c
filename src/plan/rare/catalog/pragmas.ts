// What `PRAGMA`, `SHOW` and `DESCRIBE` give. The parser turns `PRAGMA x` into a call of the table function `pragma_x`.

import { call } from '../../../functions/scalar/call.js';
import type { Name, Query } from '../../../sql/ast.js';
import { isDatabaseName } from '../../../sql/parse-name.js';
import { DATABASE_NAME, MAIN_SCHEMA, TEMP_SCHEMA } from '../../../storage/names.js';
import type { TableSchema } from '../../../storage/schema.js';
import type { TableVersion } from '../../../storage/table-version.js';
import { UnknownName } from '../../../types/errors.js';
import type { Binder } from '../../bind/binder.js';
import { type Relation, sameName } from '../../bind/scope.js';
import type { PlanContext } from '../../plan-context.js';
import { valueNow } from '../steps.js';
import { defaultTextOf, listedDefaultOf, typeNameOf } from './create-text.js';
import { bindListing, type ListedRow, type Listings, listing, yesOrNo } from './listing.js';
import { databaseOid, inOrder, type ListedColumn, listedTable, placeOf, relationsOf, schemasOf } from './objects.js';
import { findSetting } from './setting-rows.js';

type DescribedColumn = ListedColumn & { readonly key?: 'PRI' | 'UNI' };

/** A column that comes straight from a table has that table's constraints and default. */
function columnsOf(context: PlanContext, { columns }: Relation): DescribedColumn[] {
  const schemas = new Map<TableVersion, TableSchema>();
  const schemaOf = (table: TableVersion): TableSchema => {
    const schema = schemas.get(table) ?? listedTable(context, table).table.schema;
    schemas.set(table, schema);
    return schema;
  };
  return columns.map(({ name, id }) => {
    const { type, origin } = context.columns[id];
    // The primary key is the first index, and an index with a name is not a constraint.
    const key = origin?.table.schema.indexes.find(
      (index) => !index.name && index.isUnique && index.columns.includes(origin.column),
    );
    return {
      ...(origin && schemaOf(origin.table).columns[origin.column]),
      name,
      type,
      key: key && (key.isPrimary ? 'PRI' : 'UNI'),
    };
  });
}

export function describeRelation(context: PlanContext, relation: Relation): Relation {
  const rows = columnsOf(context, relation).map((column) => ({
    column_name: column.name,
    column_type: typeNameOf(column.type),
    null: yesOrNo(!column.notNull),
    key: column.key,
    default: defaultTextOf(column),
  }));
  return listing(context, 'column_name column_type null key default extra', rows);
}

/** `SHOW name` gives the value of a setting, unless a table has that name. */
export function describe(
  binder: Binder,
  { query, setting: name }: { query: Query; setting?: Name },
): Relation | undefined {
  const { context } = binder;
  const setting = name && !context.exists(name) ? findSetting(context, name.text) : undefined;
  if (name && setting)
    return bindListing(context, { heading: name.text, rows: () => [{ [name.text]: setting.value }] });
  const described = binder.query(query, undefined);
  return described && describeRelation(context, described);
}

/** Here the columns of a view have no constraints or defaults, wherever they come from. */
export function tableInfo(context: PlanContext, relation: Relation, isView: boolean): Relation {
  const rows = columnsOf(context, relation).map((column, cid) => ({
    cid,
    name: column.name,
    type: typeNameOf(column.type),
    ...(isView ? {} : { notnull: column.notNull, dflt_value: listedDefaultOf(column), pk: column.key === 'PRI' }),
  }));
  return listing(context, 'cid:INTEGER name type notnull=false dflt_value pk=false', rows);
}

/** `parts` name a schema, a database or both. Without any, it lists what needs no schema before its name. */
export function showTables(context: PlanContext, parts: readonly string[]): Relation {
  const [first = context.catalog.defaultSchema, second] = parts;
  if (second !== undefined && !isDatabaseName(first)) throw new UnknownName(`Unknown database "${first}"`);
  const isPermanent = sameName(first, DATABASE_NAME);
  const named = isPermanent ? second : first;
  const schema = named && context.schema({ text: named });
  const schemas =
    (schema === MAIN_SCHEMA || parts.length === 0) && schema && !isPermanent
      ? [schema, TEMP_SCHEMA]
      : schema
        ? [schema]
        : undefined;
  const path = parts.length === 0 ? context.searchPath : [];
  const wanted = schemas?.concat(path).map((each) => placeOf(context, each).schema_oid);
  const names = relationsOf(context)
    .filter(({ place, isTemporary }) => wanted?.includes(place.schema_oid) ?? !isTemporary)
    .map(({ name }) => name);
  return bindListing(context, { heading: 'name', rows: () => names.sort().map((name) => ({ name })) });
}

function allTables(context: PlanContext): ListedRow[] {
  return inOrder(relationsOf(context)).map(({ place, name, columns, isTemporary }) => ({
    database: place.database_name,
    schema: place.schema_name,
    name,
    column_names: columns.map((column) => column.name),
    column_types: columns.map(({ type }) => typeNameOf(type)),
    temporary: isTemporary,
  }));
}

export const PRAGMAS: Listings = {
  pragma_show_tables_expanded: {
    heading: 'database schema name column_names:VARCHAR[] column_types:VARCHAR[] temporary=false',
    rows: allTables,
  },
  pragma_show_schemas: {
    heading: 'database_name schema_name current=false',
    rows: (context) =>
      schemasOf(context)
        .filter(({ database_name }) => database_name === DATABASE_NAME)
        .map((place) => ({ ...place, current: place.schema_name === (context.searchPath[0] ?? MAIN_SCHEMA) })),
  },
  pragma_show_databases: { heading: `database_name=${DATABASE_NAME}`, rows: () => [{}] },
  pragma_database_list: {
    heading: `seq:BIGINT name=${DATABASE_NAME} file`,
    rows: (context) => [{ seq: databaseOid(context, DATABASE_NAME) }],
  },
  pragma_version: {
    heading: 'library_version source_id codename=morseldb',
    rows: (context) => [{ library_version: valueNow(context, call('version', []), 0) as string }],
  },
  pragma_platform: { heading: 'platform=wasm', rows: () => [{}] },
  pragma_user_agent: { heading: 'user_agent=morseldb', rows: () => [{}] },
};
