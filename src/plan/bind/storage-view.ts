import { constantExpr, type Expr } from '../../expr/expr.js';
import { bytesOf, type RowsetEntry, readerCountOf } from '../../storage/rowset.js';
import { BIGINT, VARCHAR } from '../../types/sql-type.js';
import type { Heap } from '../../wasm/heap.js';
import type { PlanContext } from '../plan-context.js';
import type { Relation } from './scope.js';

export const STORAGE_VIEW = 'morseldb_storage';

const NUMBER_COLUMNS = [
  'tablet',
  'rowset',
  'first_version',
  'last_version',
  'live_rows',
  'deleted_rows',
  'readers',
  'bytes',
];

function describeRowset(heap: Heap, entry: RowsetEntry, position: number): number[] {
  const { firstVersion, lastVersion, liveRows, rowCount, rowset } = entry;
  return [
    position,
    firstVersion,
    lastVersion,
    liveRows,
    rowCount - liveRows,
    readerCountOf(heap, rowset),
    bytesOf(heap, entry),
  ];
}

/** A row for each rowset of the version that the query reads, and one for each tablet that has none. */
export function storageView(context: PlanContext): Relation {
  const { heap, manifest } = context.request;
  const rows: Expr[][] = [];
  for (const { schema, tablets } of manifest.tables.values()) {
    for (const [tablet, entries] of tablets.entries()) {
      const rowsets =
        entries.length > 0
          ? entries.map((entry, position) => describeRowset(heap, entry, position))
          : [[null, null, null, 0, 0, 0, 0]];
      for (const rowset of rowsets) {
        const numbers = [tablet, ...rowset].map((number) =>
          constantExpr(number === null ? null : BigInt(number), BIGINT),
        );
        rows.push([constantExpr(schema.name, VARCHAR), ...numbers]);
      }
    }
  }
  const columns = ['table_name', ...NUMBER_COLUMNS].map((name, position) => ({
    name,
    id: context.addColumn({ name, type: position === 0 ? VARCHAR : BIGINT }),
  }));
  context.readsCatalog = true;
  return { node: { kind: 'values', rows, ids: columns.map(({ id }) => id) }, columns };
}
