// The catalog as rows, with the columns that DuckDB gives them.

import type { Name } from '../../sql/ast.js';
import {
  DATABASE_NAME,
  INFORMATION_SCHEMA,
  MAIN_SCHEMA,
  type NameParts,
  partsOf,
  TEMP_SCHEMA,
} from '../../storage/names.js';
import { type ColumnSchema, foldName } from '../../storage/schema.js';
import { concreteType } from '../../types/nested-type.js';
import { isBoolean, isDecimal, isUnsigned, type SqlType, traitsOf, typeText } from '../../types/sql-type.js';
import type { PlanContext } from '../plan-context.js';
import { columnNameOf } from './column-name.js';
import { type ListedRow, listing } from './listing.js';
import { type Relation, sameName } from './scope.js';
import { storageView } from './storage-view.js';

const SCHEMATA = `catalog_name schema_name schema_owner default_character_set_catalog default_character_set_schema
  default_character_set_name sql_path`;

const TABLES = `table_catalog table_schema table_name table_type self_referencing_column_name reference_generation
  user_defined_type_catalog user_defined_type_schema user_defined_type_name is_insertable_into is_typed commit_action
  TABLE_COMMENT`;

const COLUMNS = `table_catalog table_schema table_name column_name ordinal_position:INTEGER column_default is_nullable
  data_type character_maximum_length:INTEGER character_octet_length:INTEGER numeric_precision:INTEGER
  numeric_precision_radix:INTEGER numeric_scale:INTEGER datetime_precision:INTEGER interval_type
  interval_precision:INTEGER character_set_catalog character_set_schema character_set_name collation_catalog
  collation_schema collation_name domain_catalog domain_schema domain_name udt_catalog udt_schema udt_name scope_catalog
  scope_schema scope_name maximum_cardinality:BIGINT dtd_identifier is_self_referencing:BOOLEAN is_identity:BOOLEAN
  identity_generation identity_start identity_increment identity_maximum identity_minimum identity_cycle:BOOLEAN
  is_generated generation_expression is_updatable:BOOLEAN COLUMN_COMMENT`;

type ListedColumn = Partial<ColumnSchema> & Pick<ColumnSchema, 'name' | 'type'>;

interface CatalogObject extends NameParts {
  readonly isView: boolean;
  readonly columns: readonly ListedColumn[];
}

function inOrder(left: string, right: string): number {
  return left < right ? -1 : Number(left > right);
}

/** Tables and then views, each by schema and name. */
function objectsOf({ request: { manifest } }: PlanContext): CatalogObject[] {
  const tables = Array.from(manifest.tables.values(), ({ schema }) => ({
    ...partsOf(schema.name),
    isView: false,
    columns: schema.columns,
  }));
  const views = Array.from(manifest.views.values(), ({ name, firstColumns }) => ({
    ...partsOf(name),
    isView: true,
    columns: firstColumns,
  }));
  const keyOf = ({ isView, schema, name }: CatalogObject): string => foldName(`${isView}\0${schema}\0${name}`);
  return [...tables, ...views].sort((left, right) => inOrder(keyOf(left), keyOf(right)));
}

/** DuckDB lists temporary objects in the main schema of a database of their own. */
function listedAs(schema: string): { catalog: string; schema: string } {
  if (schema === TEMP_SCHEMA) return { catalog: TEMP_SCHEMA, schema: MAIN_SCHEMA };
  return { catalog: schema === INFORMATION_SCHEMA ? 'system' : DATABASE_NAME, schema };
}

function placeOf(object: NameParts): ListedRow {
  const { catalog, schema } = listedAs(object.schema);
  return { table_catalog: catalog, table_schema: schema, table_name: object.name };
}

function yesOrNo(holds: boolean): string {
  return holds ? 'YES' : 'NO';
}

function defaultTextOf({ default: expression, defaultText: text = '' }: Partial<ColumnSchema>): string | undefined {
  return expression && columnNameOf({ kind: 'expression', expression, text });
}

/** A bare NULL leaves the database as an INTEGER. */
function typeNameOf(type: SqlType): string {
  return typeText(concreteType(type));
}

function precisionOf(type: SqlType): ListedRow {
  if (isDecimal(type))
    return { numeric_precision: type.precision, numeric_precision_radix: 10, numeric_scale: type.scale };
  const digits = isBoolean(type) || isUnsigned(type) ? undefined : traitsOf(type).bits;
  return digits ? { numeric_precision: digits, numeric_precision_radix: 2, numeric_scale: 0 } : {};
}

function schemata(context: PlanContext): Relation {
  const rows = Array.from(context.request.manifest.schemas.values(), listedAs).map(({ catalog, schema }) => ({
    catalog_name: catalog,
    schema_name: schema,
  }));
  return listing(context, SCHEMATA, rows);
}

function tables(context: PlanContext): Relation {
  const rows = objectsOf(context).map((object) => ({
    ...placeOf(object),
    table_type: object.isView ? 'VIEW' : object.schema === TEMP_SCHEMA ? 'LOCAL TEMPORARY' : 'BASE TABLE',
    commit_action: !object.isView && object.schema === TEMP_SCHEMA ? 'PRESERVE' : undefined,
    is_insertable_into: yesOrNo(!object.isView),
    is_typed: 'NO',
  }));
  return listing(context, TABLES, rows);
}

function columns(context: PlanContext): Relation {
  const rows = objectsOf(context).flatMap((object) =>
    object.columns.map((column, position) => ({
      ...placeOf(object),
      ...precisionOf(column.type),
      column_name: column.name,
      ordinal_position: position + 1,
      column_default: defaultTextOf(column),
      is_nullable: yesOrNo(!column.notNull),
      data_type: typeNameOf(column.type),
      is_generated: 'NEVER',
    })),
  );
  return listing(context, COLUMNS, rows);
}

const BUILT_IN_VIEWS = new Map([
  ['morseldb_storage', storageView],
  [`${INFORMATION_SCHEMA}.schemata`, schemata],
  [`${INFORMATION_SCHEMA}.tables`, tables],
  [`${INFORMATION_SCHEMA}.columns`, columns],
]);

/** `name` is a full name. A table of the same name comes first. */
export function bindBuiltInView(context: PlanContext, name: string): Relation | undefined {
  const bind = BUILT_IN_VIEWS.get(foldName(name));
  if (!bind || context.request.manifest.findTable(name)) return undefined;
  context.readsCatalog = true;
  return bind(context);
}

export function showTables(context: PlanContext, schemaName: Name | undefined): Relation {
  const wanted = schemaName ? context.schema(schemaName) : MAIN_SCHEMA;
  const names = objectsOf(context).flatMap(({ schema, name }) =>
    sameName(schema, wanted) || listedAs(schema).schema === wanted ? name : [],
  );
  context.readsCatalog = true;
  return listing(
    context,
    'name',
    names.sort().map((name) => ({ name })),
  );
}

/** A column that comes straight from a table has that table's constraints and default. */
export function describeRelation(context: PlanContext, relation: Relation): Relation {
  const rows = relation.columns.map(({ name, id }) => {
    const { type, origin } = context.columns[id];
    const stored: Partial<ColumnSchema> = origin?.table.schema.columns[origin.column] ?? {};
    // The primary key is the first index, and those with names are not constraints.
    const key = origin?.table.schema.indexes.find((index) => !index.name && index.columns.includes(origin.column));
    return {
      column_name: name,
      column_type: typeNameOf(type),
      null: yesOrNo(!stored.notNull),
      key: key && (key.isPrimary ? 'PRI' : 'UNI'),
      default: defaultTextOf(stored),
    };
  });
  return listing(context, 'column_name column_type null key default extra', rows);
}
