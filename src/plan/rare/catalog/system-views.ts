import type { Name } from '../../../sql/ast.js';
import { INFORMATION_SCHEMA, MAIN_SCHEMA } from '../../../storage/names.js';
import { foldName } from '../../../storage/schema.js';
import { didYouMean } from '../../../types/nearest-match.js';
import type { Relation } from '../../bind/scope.js';
import type { PlanContext } from '../../plan-context.js';
import { DUCKDB_VIEWS, SQLITE_MASTER } from './duckdb-listings.js';
import { INFORMATION_VIEWS } from './information-schema.js';
import { bindListing, type Listing, type Listings } from './listing.js';
import { PG_CATALOG } from './objects.js';
import { PG_VIEWS } from './pg-catalog.js';
import { PRAGMAS } from './pragmas.js';
import { STORAGE_VIEW } from './storage-view.js';

function withoutInternal([name, { heading, rows }]: [string, Listing]): [string, Listing] {
  return [name, { heading, rows: (context) => rows(context).filter(({ internal }) => !internal) }];
}

const MAIN_VIEWS: Listings = {
  ...Object.fromEntries(Object.entries(DUCKDB_VIEWS).map(withoutInternal)),
  duckdb_types: DUCKDB_VIEWS.duckdb_types,
  sqlite_master: SQLITE_MASTER,
  sqlite_schema: SQLITE_MASTER,
  sqlite_temp_master: SQLITE_MASTER,
  sqlite_temp_schema: SQLITE_MASTER,
  pragma_database_list: PRAGMAS.pragma_database_list,
  morseldb_storage: STORAGE_VIEW,
};

/** The views, by the schema that is written before their names, if one is. */
const VIEWS: ReadonlyMap<string | undefined, Listings> = new Map([
  [undefined, { ...MAIN_VIEWS, ...PG_VIEWS }],
  [MAIN_SCHEMA, MAIN_VIEWS],
  [PG_CATALOG, PG_VIEWS],
  [INFORMATION_SCHEMA, INFORMATION_VIEWS],
]);

const UNSUPPORTED = /^(duckdb_logs|pg_depend|pg_prepared_statements)$/;

/** Gives nothing if the name is for the user's schemas to answer. */
export function bindSystemView(context: PlanContext, { text, schema: given, at }: Name): Relation | undefined {
  const [name, schema] = [foldName(text), given && foldName(given)];
  const views = VIEWS.get(schema);
  if (!views) return undefined;
  if (Object.hasOwn(views, name)) return bindListing(context, views[name]);
  if (UNSUPPORTED.test(name)) throw context.error('UNSUPPORTED', `Not supported: ${name}`, at);
  if (schema !== PG_CATALOG && schema !== INFORMATION_SCHEMA) return undefined;
  throw context.unknownName(`Unknown view "${schema}.${text}".${didYouMean(text, Object.keys(views))}`, at);
}
