import { fullName, partsOf } from '../../../storage/names.js';
import { bytesOf, type RowsetEntry, readerCountOf } from '../../../storage/rowset.js';
import type { Heap } from '../../../wasm/heap.js';
import type { PlanContext } from '../../plan-context.js';
import type { ListedRow, Listing } from './listing.js';

const HEADING = `table_name tablet:BIGINT rowset:BIGINT first_version:BIGINT last_version:BIGINT live_rows:BIGINT
  deleted_rows:BIGINT readers:BIGINT bytes:BIGINT`;

const NO_ROWSET: ListedRow = { live_rows: 0, deleted_rows: 0, readers: 0, bytes: 0 };

function describeRowset(heap: Heap, entry: RowsetEntry, position: number): ListedRow {
  return {
    rowset: position,
    first_version: entry.firstVersion,
    last_version: entry.lastVersion,
    live_rows: entry.liveRows,
    deleted_rows: entry.rowCount - entry.liveRows,
    readers: readerCountOf(heap, entry.rowset),
    bytes: bytesOf(heap, entry),
  };
}

/** A row for each rowset of the version that the query reads, and one for each tablet that has none. */
function rows(context: PlanContext): ListedRow[] {
  const { catalog, request } = context;
  // Versions count the commits of all connections.
  const hidden = catalog.confinement ? { first_version: undefined, last_version: undefined } : {};
  return catalog.tables.flatMap(({ schema, tablets }) =>
    tablets.flatMap((entries, tablet) => {
      const { schema: home, name } = partsOf(schema.name);
      const rowsets = entries.map((entry, position) => describeRowset(request.heap, entry, position));
      return (rowsets.length > 0 ? rowsets : [NO_ROWSET]).map((row) => ({
        ...row,
        ...hidden,
        table_name: fullName(name, home),
        tablet,
      }));
    }),
  );
}

export const STORAGE_VIEW: Listing = { heading: HEADING, rows };
