// What a version of the database holds, in the order and under the names that DuckDB would list it.

import type { Definition } from '../../../storage/definition.js';
import type { Manifest } from '../../../storage/manifest.js';
import { DATABASE_NAME, INFORMATION_SCHEMA, MAIN_SCHEMA, partsOf, TEMP_SCHEMA } from '../../../storage/names.js';
import { type ColumnSchema, foldName, type IndexSchema } from '../../../storage/schema.js';
import { TableVersion } from '../../../storage/table-version.js';
import type { View } from '../../../storage/view.js';
import type { PlanContext } from '../../plan-context.js';
import { disclosed, showsTextOf } from './disclosure.js';

export const SYSTEM_DATABASE = 'system';
export const PG_CATALOG = 'pg_catalog';
export const DATABASES: readonly string[] = [DATABASE_NAME, SYSTEM_DATABASE, TEMP_SCHEMA];
/** There are no users. This is the name that DuckDB gives its one. */
export const USER_NAME = 'duckdb';

/** The columns with which most rows begin. */
export type Place = {
  readonly database_name: string;
  readonly database_oid: number;
  readonly schema_name: string;
  readonly schema_oid: number;
};

export const PLACE = 'database_name database_oid:BIGINT schema_name schema_oid:BIGINT';

export interface CatalogObject {
  readonly place: Place;
  /** The name is without its schema. */
  readonly name: string;
  readonly oid: number;
  readonly isTemporary: boolean;
  readonly comment?: string;
}

export type ListedColumn = Partial<ColumnSchema> & Pick<ColumnSchema, 'name' | 'type'>;

export interface ListedRelation extends CatalogObject {
  readonly columns: readonly ListedColumn[];
  readonly table?: TableVersion;
  readonly view?: View;
  readonly isTextHidden?: boolean;
}

export type ListedTable = ListedRelation & { readonly table: TableVersion };
export type ListedView = ListedRelation & { readonly view: View };

export interface ListedIndex extends CatalogObject {
  readonly owner: ListedTable;
  readonly index: IndexSchema;
}

/** The oids of the built-in types lie below this one. */
const FIRST_OID = 20_000;
const OID_COUNT = 2 ** 31 - FIRST_OID;

const oidOwners = new WeakMap<Manifest, Map<number, string>>();

/** A hash of the key, so that an object keeps its number while others come and go. No two in a version share one. */
export function oidOf({ request: { manifest } }: PlanContext, key: string): number {
  const owners = oidOwners.get(manifest) ?? new Map<number, string>();
  oidOwners.set(manifest, owners);
  let hash = 0x811c9dc5;
  for (let index = 0; index < key.length; index++) hash = Math.imul(hash ^ key.charCodeAt(index), 0x01000193);
  let slot = (hash >>> 0) % OID_COUNT;
  while ((owners.get(slot) ?? key) !== key) slot = (slot + 1) % OID_COUNT;
  owners.set(slot, key);
  return FIRST_OID + slot;
}

export function databaseOid(context: PlanContext, database: string): number {
  return database === SYSTEM_DATABASE ? 0 : oidOf(context, `database ${database}`);
}

export function placeIn(context: PlanContext, database: string, schema: string): Place {
  return {
    database_name: database,
    database_oid: databaseOid(context, database),
    schema_name: schema,
    schema_oid: oidOf(context, `schema ${database}.${foldName(schema)}`),
  };
}

/** DuckDB lists temporary objects in the main schema of a database of their own. */
export function placeOf(context: PlanContext, schema: string): Place {
  if (schema === TEMP_SCHEMA) return placeIn(context, TEMP_SCHEMA, MAIN_SCHEMA);
  return placeIn(context, schema === INFORMATION_SCHEMA ? SYSTEM_DATABASE : DATABASE_NAME, schema);
}

function sortedBy<Item>(items: readonly Item[], keyOf: (item: Item) => string): Item[] {
  return items
    .map((item) => ({ item, key: foldName(keyOf(item)) }))
    .sort((left, right) => (left.key < right.key ? -1 : Number(left.key > right.key)))
    .map(({ item }) => item);
}

function keyOfPlace({ database_name, schema_name }: Place): string {
  return `${database_name}\0${schema_name}`;
}

export function inOrder<Listed extends CatalogObject>(objects: readonly Listed[]): Listed[] {
  return sortedBy(objects, ({ place, name }) => `${keyOfPlace(place)}\0${name}`);
}

function objectNamed(context: PlanContext, full: string, key: string): CatalogObject {
  const { schema, name } = partsOf(full);
  return { place: placeOf(context, schema), name, oid: oidOf(context, key), isTemporary: schema === TEMP_SCHEMA };
}

export function schemasOf(context: PlanContext): Place[] {
  const own = context.catalog.schemas.map((schema) => placeOf(context, schema));
  const system = [MAIN_SCHEMA, PG_CATALOG].map((schema) => placeIn(context, SYSTEM_DATABASE, schema));
  return sortedBy([...own, ...system], keyOfPlace);
}

export function listedTable(context: PlanContext, stored: TableVersion): ListedTable {
  const { confinement } = context.catalog;
  const table = confinement ? new TableVersion(disclosed(context, stored.schema), stored.tablets) : stored;
  const { id, name, columns, comment } = table.schema;
  // An id counts the tables of all schemas.
  return { ...objectNamed(context, name, `table ${confinement ? name : id}`), columns, comment, table };
}

export function tablesOf(context: PlanContext): ListedTable[] {
  return inOrder(context.catalog.tables.map((table) => listedTable(context, table)));
}

export function viewsOf(context: PlanContext): ListedView[] {
  return inOrder(
    context.catalog.views.map((view) => ({
      ...objectNamed(context, view.name, `view ${view.name}`),
      columns: view.firstColumns,
      comment: view.comment,
      view,
      isTextHidden: !showsTextOf(context, view),
    })),
  );
}

/** The tables, and then the views. */
export function relationsOf(context: PlanContext): ListedRelation[] {
  return [...tablesOf(context), ...viewsOf(context)];
}

/** The indexes that `CREATE INDEX` made. A key is listed as a constraint. */
export function indexesOf(context: PlanContext): ListedIndex[] {
  return inOrder(
    tablesOf(context).flatMap((owner) =>
      owner.table.schema.indexes.flatMap((index) => {
        const { name, comment } = index;
        if (name === undefined) return [];
        const { place, isTemporary } = owner;
        return { place, name, oid: oidOf(context, `index ${owner.oid} ${name}`), isTemporary, comment, owner, index };
      }),
    ),
  );
}

export function definitionsOf<Kind extends Definition['kind']>(
  context: PlanContext,
  ...kinds: Kind[]
): (CatalogObject & { readonly definition: Definition & { kind: Kind } })[] {
  return inOrder(
    context.catalog.definitions
      .filter((definition): definition is Definition & { kind: Kind } => kinds.includes(definition.kind as Kind))
      .map((definition) => ({
        ...objectNamed(context, definition.name, `${definition.kind} ${definition.name}`),
        comment: definition.comment,
        definition,
      })),
  );
}
