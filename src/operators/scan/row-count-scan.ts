import { constantExpr } from '../../expr/expr.js';
import type { OperatorFactory } from '../../pipeline/operator.js';
import { entriesOf, liveRowsIn } from '../../storage/rowset.js';
import { BIGINT } from '../../types/sql-type.js';
import type { ScanSpec } from './scan-operator.js';
import { IDLE_READER, scanFactory } from './scan-operator.js';
import { ValuesReader } from './values-scan.js';

/** Gives one row, with the number of a table's rows as a BIGINT. It reads none of them. */
export interface RowCountScanSpec extends ScanSpec {
  readonly kind: 'rowCountScan';
  /** The table's position among the query's tables. */
  readonly table: number;
}

export const rowCountScanFactory: OperatorFactory<RowCountScanSpec> = scanFactory<RowCountScanSpec>({
  extent: () => ({ rowCount: 1, readerCount: 1 }),
  open(spec, { query, index }) {
    const rowCount = constantExpr(BigInt(liveRowsIn(entriesOf(query.data.tables[spec.table]))), BIGINT);
    return index > 0 ? IDLE_READER : new ValuesReader({ types: spec.types, rows: [[rowCount]] }, query);
  },
});
