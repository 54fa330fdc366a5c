import { Coordinator, QueryError } from '@uwdata/mosaic-core';
import type { Database } from 'morseldb';
import { attach, refresh } from 'morseldb/mosaic';

const MAX_PREAGGREGATE_BYTES = 32e6;
const WEIGH_EVERY_MS = 2000;

/** Mosaic pre-aggregates anew for each combination of filters, and drops nothing by itself. */
async function limitPreaggregates(coordinator: Coordinator, db: Database): Promise<void> {
  const [{ bytes }] = await db.sql<{ bytes: number }>`
    SELECT coalesce(sum(bytes), 0) AS bytes FROM morseldb_storage WHERE contains(table_name, 'preagg_')`;
  if (bytes > MAX_PREAGGREGATE_BYTES) await refresh(coordinator);
}

/** Gives a coordinator that queries the database, and redraws its clients after each write to their tables. */
export function coordinatorFor(db: Database, onError: (error: unknown) => void): Coordinator {
  // No two views have queries that Mosaic could merge, and it would hold each back for a frame to find that out.
  const coordinator = new Coordinator(undefined, { consolidate: false });
  coordinator.logger({
    ...console,
    debug: () => {},
    // A view whose query has failed says so itself.
    error: (error: unknown) => error instanceof QueryError || onError(error),
  });
  attach(coordinator, db);
  setInterval(() => limitPreaggregates(coordinator, db).catch(onError), WEIGH_EVERY_MS);
  return coordinator;
}
