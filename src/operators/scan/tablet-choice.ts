import type { QueryContext } from '../../pipeline/query-context.js';
import { liveRowsIn } from '../../storage/rowset.js';
import { routeToTablets } from '../../storage/tablet-router.js';
import type { Scratch } from '../../wasm/scratch.js';
import { combinationsOf } from './combinations.js';
import type { TableAccess } from './table-access.js';

/** With fewer tablets for each driver, one large tablet could leave a driver working alone. */
const MIN_TABLETS_PER_DRIVER = 2;
/** The largest tablet may hold this many times the mean. */
const MAX_TABLET_SKEW = 1.25;

/** The tablets that the scan's filter leaves. */
export function unprunedTablets({ table, tabletKey }: TableAccess, query: QueryContext, scratch: Scratch): number[] {
  const all = query.data.tables[table].map((_, tablet) => tablet);
  if (!tabletKey) return all;
  const { vectors, count } = combinationsOf(tabletKey, query, scratch);
  const routed = routeToTablets(vectors, count, all.length, scratch);
  return all.filter((tablet) => routed[tablet]);
}

/** Whole tablets make even shares that need no shared cursor, but then drivers are far apart in the table's order. */
export function usesIndividualQueues(
  access: TableAccess,
  mayReorder: boolean,
  { settings, data }: QueryContext,
): boolean {
  // A merge needs all the rowsets in one driver.
  if (access.order || settings.morsel_queue === 'shared') return false;
  if (settings.morsel_queue === 'individual') return true;
  const tablets = data.tables[access.table];
  if (!mayReorder || access.keyRanges || access.tabletKey || data.threads === 1) return false;
  if (tablets.length % data.threads !== 0 || tablets.length < MIN_TABLETS_PER_DRIVER * data.threads) return false;
  const sizes = tablets.map(liveRowsIn);
  const total = sizes.reduce((sum, size) => sum + size, 0);
  return total > settings.morsel_rows * data.threads && Math.max(...sizes) * sizes.length <= total * MAX_TABLET_SKEW;
}
