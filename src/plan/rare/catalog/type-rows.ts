import { DATABASE_NAME, MAIN_SCHEMA } from '../../../storage/names.js';
import {
  familyOf,
  isBoolean,
  isDecimal,
  isEnum,
  isJson,
  isUnsigned,
  type SqlType,
  traitsOf,
  VARCHAR,
  widthOf,
} from '../../../types/sql-type.js';
import { TYPES, type TypeName } from '../../../types/type-table.js';
import type { Family } from '../../../types/type-traits.js';
import type { PlanContext } from '../../plan-context.js';
import type { ListedRow } from './listing.js';
import { DATABASES, definitionsOf, placeIn } from './objects.js';

/** DuckDB's number for a type, and PostgreSQL's name and number where that has the type. */
const IDS: Readonly<Record<TypeName, readonly [id: number, pgName?: string, pgOid?: number]>> = {
  NULL: [1],
  BOOLEAN: [10, 'bool', 16],
  TINYINT: [11],
  SMALLINT: [12, 'int2', 21],
  INTEGER: [13, 'int4', 23],
  BIGINT: [14, 'int8', 20],
  HUGEINT: [50],
  UTINYINT: [28],
  USMALLINT: [29],
  UINTEGER: [30],
  UBIGINT: [31],
  UHUGEINT: [49],
  DECIMAL: [21, 'numeric', 1700],
  FLOAT: [22, 'float4', 700],
  DOUBLE: [23, 'float8', 701],
  VARCHAR: [25, 'varchar', 1043],
  JSON: [25, 'json', 114],
  BLOB: [26, 'bytea', 17],
  BIT: [36, 'bit', 1560],
  DATE: [15, 'date', 1082],
  TIME: [16, 'time', 1083],
  TIMETZ: [34, 'timetz', 1266],
  TIMESTAMP: [19, 'timestamp', 1114],
  TIMESTAMPTZ: [32, 'timestamptz', 1184],
  TIMESTAMP_S: [17],
  TIMESTAMP_MS: [18],
  TIMESTAMP_NS: [20],
  INTERVAL: [27, 'interval', 1186],
  ENUM: [104],
  UUID: [54, 'uuid', 2950],
  LIST: [101],
  ARRAY: [108],
  MAP: [102],
  STRUCT: [100],
  TUPLE: [110],
};

/** The types that PostgreSQL lacks are numbered from here, beyond all that it has. */
const FIRST_OWN_PG_OID = 10_000;

const CATEGORIES: Partial<Record<Family, string>> = {
  boolean: 'BOOLEAN',
  integer: 'NUMERIC',
  decimal: 'NUMERIC',
  floating: 'NUMERIC',
  text: 'STRING',
  json: 'STRING',
  date: 'DATETIME',
  time: 'DATETIME',
  timestamp: 'DATETIME',
  rescaledTimestamp: 'DATETIME',
  interval: 'DATETIME',
  list: 'COMPOSITE',
  map: 'COMPOSITE',
  struct: 'COMPOSITE',
};

/** Each type of the table, without its arguments. */
export const BUILT_IN_TYPES: readonly SqlType[] = Object.keys(TYPES).map((name) => ({ name }) as SqlType);

export function typeIdOf({ name }: SqlType): number {
  return IDS[name][0];
}

export function pgTypeOf({ name }: SqlType): { name: string; oid: number } {
  const [id, pgName = name.toLowerCase(), oid = FIRST_OWN_PG_OID + id] = IDS[name];
  return { name: pgName, oid };
}

export function categoryOf(type: SqlType): string | undefined {
  return CATEGORIES[familyOf(type)];
}

/** The bytes of a value in DuckDB, unless that depends on arguments that the type lacks. */
export function sizeOf(type: SqlType): number | undefined {
  if (isEnum(type)) return type.labels && [1, 2, 4].find((bytes) => type.labels.length < 256 ** bytes);
  if (isDecimal(type)) return type.precision && (type.precision <= 4 ? 2 : type.precision <= 9 ? 4 : widthOf(type));
  if (['STRUCT', 'TUPLE', 'ARRAY'].includes(type.name)) return 0;
  const { packing } = traitsOf(type).arrow;
  return typeof packing === 'number' ? packing : packing === 'bits' ? 1 : packing === 'float32' ? 4 : widthOf(type);
}

export function precisionOf(type: SqlType): ListedRow {
  if (isDecimal(type))
    return { numeric_precision: type.precision, numeric_precision_radix: 10, numeric_scale: type.scale };
  const digits = isBoolean(type) || isUnsigned(type) ? undefined : traitsOf(type).bits;
  return digits ? { numeric_precision: digits, numeric_precision_radix: 2, numeric_scale: 0 } : {};
}

function factsOf(type: SqlType): ListedRow {
  return {
    type_size: sizeOf(type),
    logical_type: (isJson(type) ? VARCHAR : type).name.replace(/TZ$/, ' WITH TIME ZONE'),
    type_category: categoryOf(type),
    parameters: [],
    parameter_types: [],
  };
}

/** DuckDB lists the built-in types in each database, under each spelling. The first of those has the type's number. */
export function typeRows(context: PlanContext): ListedRow[] {
  const builtIn = BUILT_IN_TYPES.flatMap((type) =>
    (traitsOf(type).spellings || type.name).split(' ').map((spelling, position) => ({
      ...factsOf(type),
      type_name: spelling.toLowerCase(),
      type_oid: position === 0 && !isJson(type) ? typeIdOf(type) : undefined,
      internal: true,
    })),
  );
  const named = definitionsOf(context, 'type').map(({ place, name, oid, comment, definition: { type } }) => ({
    ...place,
    ...factsOf(type),
    type_name: name,
    type_oid: oid,
    comment,
    labels: isEnum(type) ? type.labels : undefined,
  }));
  return DATABASES.flatMap((database) => {
    const place = placeIn(context, database, database === DATABASE_NAME ? context.catalog.defaultSchema : MAIN_SCHEMA);
    const rows = builtIn.map((row) => ({
      ...place,
      ...row,
      type_oid: database === DATABASE_NAME ? row.type_oid : undefined,
    }));
    return [...rows, ...named.filter(({ database_name }) => database_name === database)];
  });
}
