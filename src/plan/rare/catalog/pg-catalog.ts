// PostgreSQL's views, with the columns that DuckDB gives them.

import { DATABASE_NAME } from '../../../storage/names.js';
import { primaryKeyOf } from '../../../storage/schema.js';
import { isDecimal, isEnum, type SqlType } from '../../../types/sql-type.js';
import type { PlanContext } from '../../plan-context.js';
import { type Constraint, constraintsOf } from './constraints.js';
import { createIndexText, createViewText, listedDefaultOf } from './create-text.js';
import { checkCountOf, DUCKDB_FUNCTIONS, DUCKDB_VIEWS } from './duckdb-listings.js';
import { functionRows } from './function-rows.js';
import type { ListedRow, Listings } from './listing.js';
import {
  type CatalogObject,
  DATABASES,
  databaseOid,
  definitionsOf,
  indexesOf,
  type ListedRelation,
  placeOf,
  relationsOf,
  schemasOf,
  tablesOf,
  USER_NAME,
  viewsOf,
} from './objects.js';
import { settingsOf } from './setting-rows.js';
import { BUILT_IN_TYPES, categoryOf, pgTypeOf, sizeOf } from './type-rows.js';

/** The modifier of a DECIMAL is its precision times this, plus its scale. */
export const PRECISION_UNIT = 1000;

const CONSTRAINT_LETTERS: Readonly<Record<Constraint['type'], string>> = {
  'PRIMARY KEY': 'p',
  UNIQUE: 'u',
  CHECK: 'c',
  'FOREIGN KEY': 'f',
  'NOT NULL': 'x',
};

const SETTING_TYPES: Readonly<Record<string, string>> = { string: 'string', number: 'integer', boolean: 'bool' };

/** Columns that are always NULL, and have no type. */
function nulls(names: string): string {
  return names.replace(/\w+/g, '$&:NULL');
}

function classOf(relkind: string, { oid, name, place, isTemporary }: CatalogObject): ListedRow {
  const relpersistence = isTemporary ? 't' : 'p';
  return { oid, relname: name, relnamespace: place.schema_oid, relkind, relpersistence, reltuples: 0, relchecks: 0 };
}

function classes(context: PlanContext): ListedRow[] {
  return [
    ...tablesOf(context).map((object) => ({
      ...classOf('r', object),
      reltuples: object.table.rowCount,
      relhasindex: object.table.schema.indexes.length > 0,
      relnatts: object.columns.length,
      relchecks: checkCountOf(object),
      relhaspkey: primaryKeyOf(object.table.schema) !== undefined,
    })),
    ...viewsOf(context).map((view) => ({ ...classOf('v', view), relnatts: view.columns.length })),
    ...definitionsOf(context, 'sequence').map((sequence) => ({ ...classOf('S', sequence), relnatts: 0 })),
    ...indexesOf(context).map((index) => classOf('i', index)),
  ];
}

function attributes(context: PlanContext): ListedRow[] {
  return relationsOf(context).flatMap(({ oid, columns }) =>
    columns.map((column, position) => {
      const { name, type, notNull } = column;
      const adbin = listedDefaultOf(column);
      return {
        attrelid: oid,
        attname: name,
        atttypid: pgTypeOf(type).oid,
        attnum: position + 1,
        atttypmod: isDecimal(type) ? type.precision * PRECISION_UNIT + type.scale : -1,
        attnotnull: notNull,
        atthasdef: adbin !== undefined,
        adbin,
      };
    }),
  );
}

export function pgTypes(context: PlanContext): (ListedRow & { oid: number; typname: string })[] {
  const factsOf = (type: SqlType): ListedRow => ({
    typlen: sizeOf(type),
    typtype: isEnum(type) ? 'e' : 'b',
    typcategory: categoryOf(type)?.[0] ?? 'X',
  });
  const { schema_oid: typnamespace } = placeOf(context, context.catalog.defaultSchema);
  return [
    ...BUILT_IN_TYPES.map((type) => {
      const { oid, name } = pgTypeOf(type);
      return { ...factsOf(type), oid, typname: name, typnamespace };
    }),
    ...definitionsOf(context, 'type').map(({ oid, name, place, definition }) => ({
      ...factsOf(definition.type),
      oid,
      typname: name,
      typnamespace: place.schema_oid,
    })),
  ];
}

/** What has a comment. A column goes by its relation and its position, and all else has position 0. */
export function descriptions(context: PlanContext): { objoid: number; objsubid: number; description: string }[] {
  const objects = [
    ...relationsOf(context),
    ...indexesOf(context),
    ...definitionsOf(context, 'type', 'macro', 'table macro', 'sequence'),
  ];
  return objects.flatMap((object: CatalogObject & Partial<ListedRelation>) =>
    [object, ...(object.columns ?? [])].flatMap(({ comment }, objsubid) =>
      comment === undefined ? [] : { objoid: object.oid, objsubid, description: comment },
    ),
  );
}

function procedures(context: PlanContext): ListedRow[] {
  return functionRows(context).map(({ function_type: type, parameters, ...row }) => ({
    oid: row.function_oid,
    proname: row.function_name,
    pronamespace: row.schema_oid,
    provariadic: row.varargs,
    prokind: type === 'aggregate' ? 'a' : type === 'window' ? 'w' : 'f',
    proretset: String(type).startsWith('table'),
    provolatile: row.has_side_effects ? 'v' : 'i',
    pronargs: (parameters as string[]).length,
    prorettype: row.return_type,
    proargtypes: row.parameter_types,
    proargnames: parameters,
    prosqlbody: row.macro_definition,
    proisagg: type === 'aggregate',
  }));
}

export const PG_VIEWS: Listings = {
  pg_database: {
    heading: 'oid:BIGINT datname datallowconn=true datistemplate=false',
    rows: (context) => DATABASES.map((datname) => ({ oid: databaseOid(context, datname), datname })),
  },
  pg_namespace: {
    heading: 'oid:BIGINT nspname nspowner=0 nspacl:NULL',
    rows: (context) =>
      schemasOf(context)
        .filter(({ database_name }) => database_name === DATABASE_NAME)
        .map(({ schema_oid, schema_name }) => ({ oid: schema_oid, nspname: schema_name })),
  },
  pg_class: {
    heading: `oid:BIGINT relname relnamespace:BIGINT reltype=0 reloftype=0 relowner=0 relam=0 relfilenode=0
      reltablespace=0 relpages=0 reltuples:FLOAT relallvisible=0 reltoastrelid=0 reltoastidxid=0 relhasindex=false
      relisshared=false relpersistence relkind relnatts:BIGINT relchecks:BIGINT relhasoids=false relhaspkey=false
      relhasrules=false relhastriggers=false relhassubclass=false relrowsecurity=false relispopulated=true
      relreplident:NULL relispartition=false relrewrite=0 relfrozenxid=0
      ${nulls('relminmxid relacl reloptions relpartbound')}`,
    rows: classes,
  },
  pg_attribute: {
    heading: `attrelid:BIGINT attname atttypid:BIGINT attstattarget=0 attlen:NULL attnum:INTEGER attndims=0
      attcacheoff=-1 atttypmod:INTEGER attbyval=false attstorage:NULL attalign:NULL attnotnull=false atthasdef=false
      atthasmissing=false attidentity= attgenerated= attisdropped=false attislocal=true attinhcount=0 attcollation=0
      ${nulls('attcompression attacl attoptions attfdwoptions attmissingval')}`,
    rows: attributes,
  },
  pg_attrdef: {
    heading: 'oid:INTEGER adrelid:BIGINT adnum:INTEGER adbin',
    rows: (context) =>
      attributes(context)
        .filter(({ atthasdef }) => atthasdef)
        .map(({ attrelid, attnum, adbin }) => ({ oid: attnum, adrelid: attrelid, adnum: attnum, adbin })),
  },
  pg_constraint: {
    heading: `oid:BIGINT conname connamespace:BIGINT contype condeferrable=false condeferred=false convalidated=true
      conrelid:BIGINT contypid=0 conindid=0 conparentid=0 confrelid=0 ${nulls('confupdtype confdeltype confmatchtype')}
      conislocal=true coninhcount=0 connoinherit=false conkey:BIGINT[]
      ${nulls('confkey conpfeqop conppeqop conffeqop conexclop')} conbin`,
    rows: (context) =>
      constraintsOf(context).map(({ oid, text, owner, type, columns, expression }) => ({
        oid,
        conname: text,
        connamespace: owner.place.schema_oid,
        contype: CONSTRAINT_LETTERS[type],
        conrelid: owner.oid,
        conkey: columns,
        conbin: expression,
      })),
  },
  pg_index: {
    heading: `indexrelid:BIGINT indrelid:BIGINT indnatts=0 indnkeyatts=0 indisunique=false indisprimary=false
      indisexclusion=false indimmediate=true indisclustered=false indisvalid=true indcheckxmin=false indisready=true
      indislive=true indisreplident=false indkey:INTEGER[] indcollation:BIGINT[] indclass:BIGINT[] indoption:INTEGER[]
      indexprs indpred:NULL`,
    rows: (context) =>
      DUCKDB_VIEWS.duckdb_indexes.rows(context).map((row) => ({
        indexrelid: row.index_oid,
        indrelid: row.table_oid,
        indisunique: row.is_unique,
        indexprs: row.expressions,
      })),
  },
  pg_type: {
    heading: `oid:BIGINT typname typnamespace:BIGINT typowner=0 typlen:BIGINT typbyval=false typtype typcategory
      typispreferred=false typisdefined=true ${nulls(`typdelim typrelid typsubscript typelem typarray typinput typoutput
      typreceive typsend typmodin typmodout typanalyze`)} typalign=d typstorage=p
      ${nulls('typnotnull typbasetype typtypmod typndims typcollation typdefaultbin typdefault typacl')}`,
    rows: pgTypes,
  },
  pg_enum: {
    heading: 'oid:NULL enumtypid:BIGINT enumsortorder:INTEGER enumlabel',
    rows: (context) =>
      definitionsOf(context, 'type').flatMap(({ oid, definition: { type } }) =>
        (isEnum(type) ? type.labels : []).map((label, position) => ({
          enumtypid: oid,
          enumsortorder: position + 1,
          enumlabel: label,
        })),
      ),
  },
  pg_description: { heading: 'objoid:BIGINT classoid objsubid:INTEGER description', rows: descriptions },
  pg_proc: {
    heading: `oid:BIGINT proname pronamespace:BIGINT proowner:NULL prolang:NULL procost=0 prorows=0 provariadic
      prosupport=0 prokind prosecdef=false proleakproof=false proisstrict=false proretset=false provolatile
      proparallel=u pronargs:BIGINT pronargdefaults=0 prorettype proargtypes:VARCHAR[] proallargtypes:NULL
      proargmodes:NULL proargnames:VARCHAR[] ${nulls('proargdefaults protrftypes prosrc probin')} prosqlbody
      proconfig:NULL proacl:NULL proisagg=false`,
    rows: procedures,
  },
  pg_tables: {
    heading: `schemaname tablename tableowner=${USER_NAME} tablespace:NULL hasindexes=false hasrules=false
      hastriggers=false`,
    rows: (context) =>
      tablesOf(context).map(({ place, name, table }) => ({
        schemaname: place.schema_name,
        tablename: name,
        hasindexes: table.schema.indexes.length > 0,
      })),
  },
  pg_views: {
    heading: `schemaname viewname viewowner=${USER_NAME} definition`,
    rows: (context) =>
      viewsOf(context).map((view) => ({
        schemaname: view.place.schema_name,
        viewname: view.name,
        definition: createViewText(view),
      })),
  },
  pg_indexes: {
    heading: 'schemaname tablename indexname tablespace:NULL indexdef',
    rows: (context) =>
      indexesOf(context).map((index) => ({
        schemaname: index.place.schema_name,
        tablename: index.owner.name,
        indexname: index.name,
        indexdef: createIndexText(index),
      })),
  },
  pg_sequence: {
    heading: `seqrelid:BIGINT seqtypid=0 seqstart:BIGINT seqincrement:BIGINT seqmax:BIGINT seqmin:BIGINT seqcache=0
      seqcycle=false`,
    rows: (context) =>
      definitionsOf(context, 'sequence').map(({ oid, definition: { options } }) => ({
        seqrelid: oid,
        seqstart: options.start,
        seqincrement: options.increment,
        seqmax: options.max,
        seqmin: options.min,
        seqcycle: options.cycles,
      })),
  },
  pg_sequences: {
    heading: `schemaname sequencename sequenceowner=${USER_NAME} data_type=0 start_value:BIGINT min_value:BIGINT
      max_value:BIGINT increment_by:BIGINT cycle=false cache_size=0 last_value:BIGINT`,
    rows: (context) =>
      DUCKDB_FUNCTIONS.duckdb_sequences
        .rows(context)
        .map((row) => ({ ...row, schemaname: row.schema_name, sequencename: row.sequence_name })),
  },
  pg_settings: {
    heading: 'name setting short_desc vartype',
    rows: (context) =>
      settingsOf(context).map(({ name, value }) => ({ name, setting: value, vartype: SETTING_TYPES[typeof value] })),
  },
  pg_am: { heading: 'oid=0 amname=art amhandler:NULL amtype=i', rows: () => [{}] },
  pg_tablespace: { heading: 'oid=0 spcname=pg_default spcowner=0 spcacl:NULL spcoptions:NULL', rows: () => [{}] },
  pg_collation: { heading: 'oid:BIGINT collname', rows: () => [] },
};
