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
import { TYPES } from '../../../types/type-table.js';
import type { Family } from '../../../types/type-traits.js';
import type { PlanContext } from '../../plan-context.js';
import type { ListedRow } from './listing.js';
import { DATABASES, definitionsOf, placeIn } from './objects.js';

/** The types that PostgreSQL lacks are numbered from here, beyond all that it has. */
const FIRST_OWN_PG_OID = 10_000;

const CATEGORIES: Readonly<Record<Family, string | undefined>> = {
  null: undefined,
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
  bytes: undefined,
  bits: undefined,
  zonedTime: undefined,
  enum: undefined,
  uuid: undefined,
};

/** Each type of the table, without its arguments. */
export const BUILT_IN_TYPES: readonly SqlType[] = Object.keys(TYPES).map((name) => ({ name }) as SqlType);

export function typeIdOf(type: SqlType): number {
  return traitsOf(type).ids[0];
}

export function pgTypeOf(type: SqlType): { name: string; oid: number } {
  const [id, pgName = type.name.toLowerCase(), oid = FIRST_OWN_PG_OID + id] = traitsOf(type).ids;
  return { name: pgName, oid };
}

export function categoryOf(type: SqlType): string | undefined {
  return CATEGORIES[familyOf(type)];
}

/** The bytes of a value in DuckDB, unless that depends on arguments that the type lacks. */
export function sizeOf(type: SqlType): number | undefined {
  if (isEnum(type)) return type.labels && [1, 2, 4].find((bytes) => type.labels.length < 256 ** bytes);
  if (isDecimal(type)) return type.precision && (type.precision <= 4 ? 2 : type.precision <= 9 ? 4 : widthOf(type));
  const { packing } = traitsOf(type).arrow;
  if (packing === 'struct' || packing === 'array') return 0;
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
