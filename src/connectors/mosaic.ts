import type { Reader } from '../api/reader.js';

/** What Mosaic asks of a database. Declared here, so that the package does not depend on Mosaic. */
export interface MosaicConnector {
  query(request: { type: 'arrow'; sql: string }, options?: { signal?: AbortSignal }): Promise<Uint8Array>;
  query(request: { type: 'exec'; sql: string }, options?: { signal?: AbortSignal }): Promise<void>;
}

/** As much of Mosaic's `Coordinator` as `refresh` uses. */
export interface MosaicCoordinator {
  readonly clients: Iterable<{ requestQuery(): unknown }>;
  readonly manager: { cache(): { clear(): void } };
  readonly preaggregator: { dropSchema(): PromiseLike<unknown> };
}

/** For `coordinator().databaseConnector(...)`. */
export function connector(db: Pick<Reader, 'ipc' | 'rows'>): MosaicConnector {
  async function query(
    { type, sql }: { type: string; sql: string },
    { signal }: { signal?: AbortSignal } = {},
  ): Promise<unknown> {
    if (type === 'arrow') return db.ipc(sql, [], { signal });
    const rows = await db.rows(sql, [], { signal });
    return type === 'exec' ? undefined : rows;
  }
  return { query } as MosaicConnector;
}

/** Call it after a write. It drops Mosaic's pre-aggregated tables and cached results, and redraws every client. */
export async function refresh(coordinator: MosaicCoordinator): Promise<void> {
  await coordinator.preaggregator.dropSchema();
  coordinator.manager.cache().clear();
  await Promise.all(Array.from(coordinator.clients, (client) => client.requestQuery()));
}
