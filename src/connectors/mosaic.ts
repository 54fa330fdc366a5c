import { checkOptions, type NoOptions } from '../api/check-options.js';
import type { Database } from '../api/database.js';
import type { Reader } from '../api/reader.js';
import type { CallOptions } from '../engine/call-options.js';
import { MorselError } from '../types/errors.js';
import type { MosaicClient, MosaicConnector, MosaicCoordinator } from './mosaic-coordinator.js';
import { dropPreaggregates, guardPreaggregation, isOfPreaggregator, listPreaggregates } from './preaggregates.js';

export type { MosaicClient, MosaicConnector, MosaicCoordinator };

interface MosaicRequest {
  readonly type: string;
  readonly sql: string;
  /** The request comes from morseldb itself, and no chart shows its result. */
  readonly isHousekeeping?: boolean;
}

/** `readForChart` answers the requests whose results a client may show. */
function connectorOf(
  db: Pick<Reader, 'ipc' | 'rows'>,
  readForChart: (sql: string, options: CallOptions) => Promise<Uint8Array>,
): MosaicConnector {
  async function query({ type, sql, isHousekeeping }: MosaicRequest, { signal }: CallOptions = {}): Promise<unknown> {
    if (type === 'arrow') return isHousekeeping ? db.ipc(sql, [], { signal }) : readForChart(sql, { signal });
    const rows = await db.rows(sql, [], { signal });
    return type === 'exec' ? undefined : rows;
  }
  return { query } as MosaicConnector;
}

/**
 * Makes the argument of `coordinator().databaseConnector(...)`. Unlike `attach`, it leaves the charts as they are after
 * a write.
 */
export function connector(db: Pick<Reader, 'ipc' | 'rows'>, options?: NoOptions): MosaicConnector {
  checkOptions('connector', options);
  return connectorOf(db, (sql, callOptions) => db.ipc(sql, [], callOptions));
}

async function redraw(client: MosaicClient): Promise<unknown> {
  if (!client.initialized) {
    // The client will ask by itself, unless it failed to start, as it does when its table is not there yet.
    return client.pending.catch(() => {
      client.initialize();
      return client.pending;
    });
  }
  // A mark looks up the extent of its columns when it is prepared, and a density leaves out the rows beyond that.
  if ('plot' in client) await client.prepare();
  // Left to itself, Mosaic would give the chart that was brushed last none of the other charts' filters.
  return client.requestQuery(client.query(client.filterBy?.predicate(client, true)));
}

/** Drops Mosaic's pre-aggregated tables and cached results, and resolves once every client has new data. */
export async function refresh(coordinator: MosaicCoordinator, options?: NoOptions): Promise<void> {
  checkOptions('refresh', options);
  try {
    await dropPreaggregates(coordinator);
  } finally {
    coordinator.manager.cache().clear();
    await Promise.all(Array.from(coordinator.clients, redraw));
  }
}

/**
 * Connects the coordinator to the database, and refreshes it after commits to the tables and views that its clients
 * read. Returns the function that ends the refreshes. Their errors go to the coordinator's logger.
 */
export function attach(coordinator: MosaicCoordinator, db: Database, options?: NoOptions): () => void {
  checkOptions('attach', options);
  if (typeof coordinator?.databaseConnector !== 'function' || typeof db?.subscribe !== 'function')
    throw new MorselError('BINDER', 'attach needs a Mosaic coordinator, and then a database');
  const report = (error: unknown): void => {
    if (!subscription.isStopped) coordinator.logger().error(error);
  };
  const subscription = db.subscribe(
    () => refresh(coordinator).catch(report),
    (schema, name) => isOfPreaggregator(coordinator, schema, name),
  );
  coordinator.databaseConnector(connectorOf(db, (sql, callOptions) => subscription.ipc(sql, callOptions)));
  guardPreaggregation(coordinator);
  catchUp(coordinator).catch(report);
  return subscription.stop;
}

/** Results, charts and pre-aggregated tables from before the coordinator was attached may be stale already. */
async function catchUp(coordinator: MosaicCoordinator): Promise<void> {
  coordinator.manager.cache().clear();
  if (coordinator.clients.size > 0 || (await listPreaggregates(coordinator)).length > 0) await refresh(coordinator);
}
