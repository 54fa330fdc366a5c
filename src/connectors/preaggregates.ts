import type { MosaicCoordinator } from './mosaic-coordinator.js';

const PREAGGREGATE_NAME = /^preagg_[0-9a-f]+$/;

/** The coordinators whose pre-aggregation is off only until their stale tables are gone. */
const suspended = new WeakSet<MosaicCoordinator>();

/** Whether this is the schema of Mosaic's pre-aggregated tables or, with a name, one of them. */
export function isOfPreaggregator({ preaggregator }: MosaicCoordinator, schema: string, name?: string): boolean {
  const isInSchema = schema.toLowerCase() === preaggregator.schema.toLowerCase();
  return isInSchema && (name === undefined || PREAGGREGATE_NAME.test(name));
}

/** `coordinator.clear()` rejects every request under way, but these must still be carried out. */
function despiteClear<Result>(request: () => PromiseLike<Result>): PromiseLike<Result> {
  return request().then(undefined, (reason: unknown) =>
    reason === 'Cleared' ? despiteClear(request) : Promise.reject(reason),
  );
}

/** Their names as SQL. Mosaic answers in order, so every earlier request has ended when this resolves. */
export async function listPreaggregates(coordinator: MosaicCoordinator): Promise<string[]> {
  const sql = "SELECT table_schema, table_name FROM information_schema.tables WHERE table_name LIKE 'preagg%'";
  const tables = await despiteClear(() => coordinator.query(sql, { cache: false, isHousekeeping: true }));
  return Array.from(tables as Iterable<{ table_schema: string; table_name: string }>)
    .filter((table) => isOfPreaggregator(coordinator, table.table_schema, table.table_name))
    .map((table) => `"${table.table_schema.replaceAll('"', '""')}".${table.table_name}`);
}

/**
 * Their schema stays, since it may hold tables of the application too. Pre-aggregation is off meanwhile, and after a
 * failure until the next success, so that no brush reads a table that is stale or about to go.
 */
export async function dropPreaggregates(coordinator: MosaicCoordinator): Promise<void> {
  const { preaggregator } = coordinator;
  if (preaggregator.enabled) suspended.add(coordinator);
  preaggregator.enabled = false;
  const drops = (await listPreaggregates(coordinator)).map((table) => `DROP TABLE IF EXISTS ${table}`);
  if (drops.length > 0) await despiteClear(() => coordinator.exec(drops.join(';\n')));
  if (suspended.delete(coordinator)) preaggregator.enabled = true;
}
