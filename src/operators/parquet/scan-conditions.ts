import {
  amongCondition,
  type Condition,
  intervalCondition,
  isNullCondition,
  rangeCondition,
} from '../../io/parquet/conditions.js';
import type { QueryContext } from '../../pipeline/query-context.js';
import { isNested } from '../../types/sql-type.js';
import type { Scratch } from '../../wasm/scratch.js';
import { readValues } from '../../wasm/values.js';
import { HashTable } from '../join/hash-table.js';
import { hintsOf } from '../scan/input-scan.js';
import { intervalOf, keysOf } from '../scan/runtime-filters.js';
import { readCutoff } from '../scan/scan-cutoff.js';
import type { RuntimeFilterSpec } from '../scan/table-access.js';
import type { ParquetScanSpec } from './parquet-spec.js';

/** A join with at most this many keys has them tested one by one against each row group. */
const MAX_LISTED_KEYS = 64;

function conditionsOfJoin(spec: RuntimeFilterSpec, query: QueryContext, scratch: Scratch): Condition[] {
  const built = new HashTable(spec.table, query);
  const within = intervalCondition(spec.column, intervalOf(spec, built, query.heap), false);
  const keys = built.rowCount > 0 && built.rowCount <= MAX_LISTED_KEYS && keysOf(spec, built, scratch);
  if (!keys || isNested(keys.type)) return [within];
  const values = readValues(keys, built.rowCount, scratch).filter((value) => value !== null);
  return [within, amongCondition(spec.column, values)];
}

/** The conditions that are known when the scan starts. */
export function fixedConditions(spec: ParquetScanSpec, query: QueryContext, scratch: Scratch): Condition[] {
  return [
    ...hintsOf(spec.terms, query).map(({ column, ranges }) =>
      ranges === 'null' ? isNullCondition(column) : rangeCondition(column, ranges),
    ),
    ...spec.runtimeFilters.flatMap((filter) => conditionsOfJoin(filter, query, scratch)),
  ];
}

/** The conditions that the top-N's cutoff sets by now, if any. */
export function cutoffConditions({ cutoff }: ParquetScanSpec, query: QueryContext): Condition[] {
  const interval = cutoff && readCutoff(query, cutoff.slot);
  return interval ? [intervalCondition(cutoff.column, interval, cutoff.nullsFirst)] : [];
}
