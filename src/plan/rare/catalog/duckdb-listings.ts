// DuckDB's own table functions for its catalog, and SQLite's view of it.

import { KEYWORDS } from '../../../sql/dialect-keywords.js';
import { DATABASE_NAME, MAIN_SCHEMA } from '../../../storage/names.js';
import { primaryKeyOf } from '../../../storage/schema.js';
import { listOf } from '../../../types/nested-type.js';
import { formatValue, VARCHAR } from '../../../types/sql-type.js';
import type { PlanContext } from '../../plan-context.js';
import { columnNames, constraintsOf } from './constraints.js';
import {
  createIndexText,
  createSequenceText,
  createTableText,
  createViewText,
  generationTextOf,
  indexKeysOf,
  lastValueOf,
  listedDefaultOf,
  typeNameOf,
} from './create-text.js';
import { functionRows } from './function-rows.js';
import type { ListedRow, Listing, Listings } from './listing.js';
import {
  type CatalogObject,
  DATABASES,
  databaseOid,
  definitionsOf,
  indexesOf,
  type ListedTable,
  PLACE,
  relationsOf,
  schemasOf,
  tablesOf,
  viewsOf,
} from './objects.js';
import { settingsOf } from './setting-rows.js';
import { precisionOf, typeIdOf, typeRows } from './type-rows.js';

/** `kind` begins the names of the columns for its name and number. */
function rowOf(kind: string, { place, name, oid, comment, isTemporary }: CatalogObject): ListedRow {
  return { ...place, [`${kind}_name`]: name, [`${kind}_oid`]: oid, comment, temporary: isTemporary };
}

export function checkCountOf(owner: ListedTable): number {
  return owner.table.schema.checks?.length ?? 0;
}

function tables(context: PlanContext): ListedRow[] {
  return tablesOf(context).map((object) => {
    const { schema, rowCount } = object.table;
    return {
      ...rowOf('table', object),
      has_primary_key: primaryKeyOf(schema) !== undefined,
      estimated_size: rowCount,
      column_count: object.columns.length,
      index_count: schema.indexes.length,
      check_constraint_count: checkCountOf(object),
      sql: createTableText(context, object),
    };
  });
}

function columns(context: PlanContext): ListedRow[] {
  return relationsOf(context).flatMap((object) =>
    object.columns.map((column, position) => ({
      ...rowOf('table', object),
      ...precisionOf(column.type),
      column_name: column.name,
      column_index: position + 1,
      comment: column.comment,
      is_generated: column.generated !== undefined,
      generation_expression: generationTextOf(column),
      column_default: listedDefaultOf(column),
      is_nullable: !column.notNull,
      data_type: typeNameOf(column.type),
      data_type_id: typeIdOf(column.type),
    })),
  );
}

function indexes(context: PlanContext): ListedRow[] {
  return indexesOf(context).map((object) => ({
    ...rowOf('table', object.owner),
    ...rowOf('index', object),
    is_unique: object.index.isUnique,
    expressions: formatValue(listOf(VARCHAR), indexKeysOf(object)),
    sql: createIndexText(object),
  }));
}

function sequences(context: PlanContext): ListedRow[] {
  return definitionsOf(context, 'sequence').map((object) => {
    const { start, min, max, increment, cycles } = object.definition.options;
    return {
      ...rowOf('sequence', object),
      start_value: start,
      min_value: min,
      max_value: max,
      increment_by: increment,
      cycle: cycles,
      last_value: lastValueOf(context, object),
      sql: createSequenceText(context, object),
    };
  });
}

function constraints(context: PlanContext): ListedRow[] {
  return constraintsOf(context).map(({ owner, name, position, type, text, expression, columns, referenced }) => ({
    ...rowOf('table', owner),
    constraint_index: position,
    constraint_type: type,
    constraint_text: text,
    expression,
    constraint_column_indexes: columns,
    constraint_column_names: columnNames(owner, columns),
    constraint_name: name,
    referenced_table: referenced?.table.name,
    referenced_column_names: referenced ? columnNames(referenced.table, referenced.columns) : [],
  }));
}

/** Each of these is a view too, which leaves out what is `internal` unless it is `duckdb_types`. */
export const DUCKDB_VIEWS: Listings = {
  duckdb_databases: {
    heading: `database_name database_oid:BIGINT path comment tags:MAP internal=false type=duckdb readonly=false
      encrypted=false cipher options:MAP`,
    rows: (context) =>
      DATABASES.map((name) => ({
        database_name: name,
        database_oid: databaseOid(context, name),
        internal: name !== DATABASE_NAME,
      })),
  },
  duckdb_schemas: {
    heading: `oid:BIGINT database_name database_oid:BIGINT schema_name comment tags:MAP internal=false sql parent_schema
      parent_schema_oid:BIGINT`,
    rows: (context) =>
      schemasOf(context).map((place) => ({
        ...place,
        oid: place.schema_oid,
        internal: place.database_name !== DATABASE_NAME || place.schema_name === MAIN_SCHEMA,
      })),
  },
  duckdb_tables: {
    heading: `${PLACE} table_name table_oid:BIGINT comment tags:MAP internal=false temporary=false has_primary_key=false
      estimated_size:BIGINT column_count:BIGINT index_count:BIGINT check_constraint_count:BIGINT sql`,
    rows: tables,
  },
  duckdb_views: {
    heading: `${PLACE} view_name view_oid:BIGINT comment tags:MAP internal=false temporary=false column_count:BIGINT sql
      is_bound=true`,
    rows: (context) =>
      viewsOf(context).map((view) => ({
        ...rowOf('view', view),
        column_count: view.columns.length || undefined,
        is_bound: view.columns.length > 0,
        sql: createViewText(view),
      })),
  },
  duckdb_columns: {
    heading: `${PLACE} table_name table_oid:BIGINT column_name column_index:INTEGER comment internal=false column_default
      is_nullable=true data_type data_type_id:BIGINT character_maximum_length:INTEGER numeric_precision:INTEGER
      numeric_precision_radix:INTEGER numeric_scale:INTEGER tags:MAP is_generated=false generation_expression`,
    rows: columns,
  },
  duckdb_indexes: {
    heading: `${PLACE} index_name index_oid:BIGINT table_name table_oid:BIGINT comment tags:MAP is_unique=false
      is_primary=false expressions sql`,
    rows: indexes,
  },
  duckdb_constraints: {
    heading: `${PLACE} table_name table_oid:BIGINT constraint_index:BIGINT constraint_type constraint_text expression
      constraint_column_indexes:BIGINT[] constraint_column_names:VARCHAR[] constraint_name referenced_table
      referenced_column_names:VARCHAR[]`,
    rows: constraints,
  },
  duckdb_types: {
    heading: `${PLACE} type_oid:BIGINT type_name type_size:BIGINT logical_type type_category comment tags:MAP
      internal=false extension_name labels:VARCHAR[] parameters:VARCHAR[] parameter_types:VARCHAR[] varargs`,
    rows: typeRows,
  },
};

export const DUCKDB_FUNCTIONS: Listings = {
  ...DUCKDB_VIEWS,
  duckdb_functions: {
    heading: `database_name database_oid schema_name function_name alias_of function_type description comment tags:MAP
      return_type parameters:VARCHAR[] parameter_types:VARCHAR[] varargs macro_definition has_side_effects:BOOLEAN
      internal=false extension_name function_oid:BIGINT examples:VARCHAR[] stability categories:VARCHAR[]`,
    rows: functionRows,
  },
  duckdb_sequences: {
    heading: `${PLACE} sequence_name sequence_oid:BIGINT comment tags:MAP temporary=false start_value:BIGINT min_value:BIGINT
      max_value:BIGINT increment_by:BIGINT cycle=false last_value:BIGINT sql`,
    rows: sequences,
  },
  duckdb_settings: {
    heading: 'name value description input_type scope=GLOBAL aliases:VARCHAR[]',
    rows: (context) =>
      settingsOf(context).map(({ name, value, type }) => ({
        name,
        value,
        input_type: type.name,
        aliases: name === 'default_null_order' ? ['null_order'] : [],
      })),
  },
  duckdb_variables: {
    heading: 'name value type',
    rows: ({ request }) =>
      Array.from(request.variables.values(), ({ name, type, value }) => ({
        name,
        value: value === null ? 'NULL' : formatValue(type, value),
        type: typeNameOf(type),
      })),
  },
  duckdb_keywords: {
    heading: 'keyword_name keyword_category',
    rows: () =>
      Object.entries(KEYWORDS).flatMap(([category, words]) =>
        Array.from(words, (word) => ({ keyword_name: word.toLowerCase(), keyword_category: category })),
      ),
  },
};

export const SQLITE_MASTER: Listing = {
  heading: 'type name tbl_name rootpage=0 sql',
  rows: (context) => {
    const row = (type: string, { name }: CatalogObject, table: CatalogObject, sql: string | undefined): ListedRow => ({
      type,
      name,
      tbl_name: table.name,
      sql,
    });
    return [
      ...tablesOf(context).map((table) => row('table', table, table, createTableText(context, table))),
      ...viewsOf(context).map((view) => row('view', view, view, createViewText(view))),
      ...indexesOf(context).map((index) => row('index', index, index.owner, createIndexText(index))),
    ];
  },
};
