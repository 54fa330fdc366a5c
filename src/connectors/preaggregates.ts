import type { MosaicCoordinator } from './mosaic-coordinator.js';

const PREAGGREGATE_NAME = /^preagg_[0-9a-f]+$/;

/** The coordinators whose pre-aggregation is off only until their stale tables are gone. */
const suspended = new WeakSet<MosaicCoordinator>();

const guarded = new WeakSet<MosaicCoordinator>();

/** Whether this is the schema of Mosaic's pre-aggregated tables or, with a name, one of them. */
export function isOfPreaggregator({ preaggregator }: MosaicCoordinator, schema: string, name?: string): boolean {
  const isInSchema = schema.toLowerCase() === preaggregator.schema.toLowerCase();
  return isInSchema && (name === undefined || PREAGGREGATE_NAME.test(name));
}

/** It reads the SQL that Mosaic writes, since the fields of its query objects are private and change between versions. */
function hasGroupedSubquery(sql: string): boolean {
  let depth = 0;
  for (const [token] of sql.matchAll(/'[^']*'|"[^"]*"|[()]|GROUP BY/g)) {
    if (token === '(') depth++;
    else if (token === ')') depth--;
    else if (token === 'GROUP BY' && depth > 0) return true;
  }
  return false;
}

/**
 * Mosaic pre-aggregates a query over a grouped subquery by splitting the inner groups, and never puts them together
 * again. A line of sums that it has thinned would show parts of the sums, so such a client runs its own query.
 */
export function guardPreaggregation(coordinator: MosaicCoordinator): void {
  if (guarded.has(coordinator)) return;
  guarded.add(coordinator);
  const { preaggregator } = coordinator;
  const request = preaggregator.request.bind(preaggregator);
  preaggregator.request = (client, selection, clause): unknown =>
    client.filterStable && hasGroupedSubquery(String(client.query())) ? null : request(client, selection, clause);
}

/** Makes the request again if `coordinator.clear()` rejects it, as that does to every request under way. */
function despiteClear<Result>(request: () => PromiseLike<Result>): PromiseLike<Result> {
  return request().then(undefined, (reason: unknown) =>
    reason === 'Cleared' ? despiteClear(request) : Promise.reject(reason),
  );
}

/**
 * Gives the names of Mosaic's pre-aggregated tables, as SQL. Mosaic answers in order, so every earlier request has
 * ended when this resolves.
 */
export async function listPreaggregates(coordinator: MosaicCoordinator): Promise<string[]> {
  const sql = "SELECT table_schema, table_name FROM information_schema.tables WHERE table_name LIKE 'preagg%'";
  const tables = await despiteClear(() => coordinator.query(sql, { cache: false, isHousekeeping: true }));
  return Array.from(tables as Iterable<{ table_schema: string; table_name: string }>)
    .filter((table) => isOfPreaggregator(coordinator, table.table_schema, table.table_name))
    .map((table) => `"${table.table_schema.replaceAll('"', '""')}".${table.table_name}`);
}

/**
 * Drops the pre-aggregated tables. Their schema stays, since it may hold tables of the application too. Pre-aggregation
 * is off meanwhile, and after a failure until the next success, so that no brush reads a table that is stale or about
 * to go.
 */
export async function dropPreaggregates(coordinator: MosaicCoordinator): Promise<void> {
  const { preaggregator } = coordinator;
  if (preaggregator.enabled) suspended.add(coordinator);
  preaggregator.enabled = false;
  const drops = (await listPreaggregates(coordinator)).map((table) => `DROP TABLE IF EXISTS ${table}`);
  if (drops.length > 0) await despiteClear(() => coordinator.exec(drops.join(';\n')));
  if (suspended.delete(coordinator)) preaggregator.enabled = true;
}
