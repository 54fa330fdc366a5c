import { parquetWriteBuffer } from 'hyparquet-writer';
import { workOf } from '../../support/database.js';

/** The query's rows, and what its scans of files have counted. */
export async function scanned(db, sql) {
  const { result, drivers } = await workOf(db, sql);
  const totals = { rows: result, driverCount: drivers('Read').length };
  for (const { counters } of drivers('Read'))
    for (const [name, count] of Object.entries(counters)) totals[name] = (totals[name] ?? 0) + count;
  return totals;
}

/** A file of short pages, with page indexes. `columns` gives each name a type, the value of a row, and more options. */
export function indexedParquet(rowCount, rowGroupSize, columns) {
  const columnData = Object.entries(columns).map(([name, [type, valueAt, options]]) => ({
    name,
    type,
    data: Array.from({ length: rowCount }, (_, row) => valueAt(row)),
    columnIndex: true,
    offsetIndex: true,
    ...options,
  }));
  return new Uint8Array(parquetWriteBuffer({ columnData, rowGroupSize, pageSize: 2000 }));
}
