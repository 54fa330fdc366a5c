import { compilePredicate, type Predicate } from '../../evaluation/evaluate.js';
import type { QueryContext } from '../../pipeline/query-context.js';
import type { OrdinalInterval } from '../../storage/column-facts.js';
import { hasDistinctEquals, isString, physicalOf } from '../../types/sql-type.js';
import type { Chunk } from '../../wasm/chunk.js';
import type { Pointer } from '../../wasm/heap.js';
import type { Scratch } from '../../wasm/scratch.js';
import { Selection } from '../../wasm/selection.js';
import { HashTable } from '../join/hash-table.js';
import { buildKeySet, formOf, intervalOf, keysOf, spanOf } from '../scan/runtime-filters.js';
import { readCutoff } from '../scan/scan-cutoff.js';
import type { RuntimeFilterSpec } from '../scan/table-access.js';
import type { ParquetScanSpec, Stage } from './parquet-spec.js';

/** The set is built in one step, which this many keys keep short. */
const MAX_SET_KEYS = 2 ** 19;
/** A test that the query would make anyway is left out for some chunks, after one in which it kept this share of rows. */
const IDLE_SHARE = 3 / 4;
const IDLE_CHUNKS = 15;

/** Gives a `KeySet` of the join's keys, or 0 where their interval has to do. */
export function keySetOf(spec: RuntimeFilterSpec, scannedRows: number, query: QueryContext, scratch: Scratch): Pointer {
  const built = new HashTable(spec.table, query);
  const { rowCount } = built;
  const interval = intervalOf(spec, built, query.heap);
  if (interval.low >= interval.high || rowCount > Math.min(MAX_SET_KEYS, scannedRows / 2)) return 0;
  const keys = keysOf(spec, built, scratch);
  if (isString(keys.type) || hasDistinctEquals(keys.type)) return 0;
  const steps = buildKeySet(keys, rowCount, formOf(rowCount, spanOf(interval), 0, 0), interval, interval, query);
  let step = steps.next();
  while (!step.done) step = steps.next();
  return step.value;
}

export interface RowTest {
  /** Whether the next chunk is to be tested. If not, the stage's columns are left for later. */
  isDue(): boolean;
  readonly select: Predicate;
}

function rowsWithin(
  { columns, rowCount }: Chunk,
  column: number,
  { low, high }: OrdinalInterval,
  keySet: Pointer,
  keepsNulls: boolean,
  scratch: Scratch,
): Selection {
  const { kernels } = scratch.heap;
  const { type, data, validity } = columns[column].flat();
  const rows = scratch.allocate(rowCount * 4);
  const count = keySet
    ? kernels.selectKeys(keySet, physicalOf(type), data, validity, rowCount, rows)
    : kernels.selectContenders(physicalOf(type), data, validity, rowCount, low, high, keepsNulls, rows);
  return new Selection(rows, count, scratch);
}

/** A test that is skipped for a while when it drops few rows. `intervalNow` gives nothing while every row may pass. */
function optionalTest(
  column: number,
  intervalNow: () => OrdinalInterval | undefined,
  keySet: Pointer,
  keepsNulls: boolean,
): RowTest {
  let idleChunks = 0;
  let interval: OrdinalInterval | undefined;
  return {
    isDue() {
      interval = idleChunks-- > 0 ? undefined : intervalNow();
      return interval !== undefined;
    },
    select(chunk, scratch) {
      const rows = rowsWithin(chunk, column, interval as OrdinalInterval, keySet, keepsNulls, scratch);
      if (rows.count < chunk.rowCount * IDLE_SHARE) return rows;
      idleChunks = IDLE_CHUNKS;
      return undefined;
    },
  };
}

export function rowTestOf(
  { test }: Stage,
  { cutoff, conjuncts, runtimeFilters }: ParquetScanSpec,
  keySets: readonly Pointer[],
  query: QueryContext,
): RowTest | undefined {
  if (!test) return undefined;
  if (test === 'cutoff')
    return cutoff && optionalTest(cutoff.column, () => readCutoff(query, cutoff.slot), 0, cutoff.nullsFirst);
  if ('conjuncts' in test) {
    const own = test.conjuncts.map((index) => conjuncts[index]);
    return { isDue: () => true, select: compilePredicate(own, query) };
  }
  const filter = runtimeFilters[test.runtimeFilter];
  const interval = intervalOf(filter, new HashTable(filter.table, query), query.heap);
  return optionalTest(filter.column, () => interval, keySets[test.runtimeFilter], false);
}
