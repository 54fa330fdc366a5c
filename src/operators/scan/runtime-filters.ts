import { KeySetForm, KeySetLayout } from '../../bindings/generated.js';
import { constantExpr } from '../../expr/expr.js';
import type { QueryContext } from '../../pipeline/query-context.js';
import type { OrdinalInterval } from '../../storage/column-facts.js';
import { coveringRangeOf, readOrdinalRange } from '../../storage/column-facts.js';
import { liveRowsIn, type RowsetEntry } from '../../storage/rowset.js';
import { RUN_ROWS } from '../../storage/sort-keys.js';
import { hasDistinctEquals, isString, physicalOf } from '../../types/sql-type.js';
import type { Steps } from '../../types/steps.js';
import type { Heap, Pointer } from '../../wasm/heap.js';
import { bitmapBytes, type Scratch } from '../../wasm/scratch.js';
import { readValue } from '../../wasm/values.js';
import type { FlatVector } from '../../wasm/vector.js';
import { sliceOf } from '../../wasm/vector-operations.js';
import { HashTable } from '../join/hash-table.js';
import type { KeyRanges, RuntimeFilterSpec } from './table-access.js';

/** At most this many keys are looked up in an index, in one batch of probes. */
const MAX_LISTED_KEYS = 1024;
/** A byte for each value is the quickest test, while they fit the second-level cache. */
const MAX_FLAGS = 2 ** 19;
/** A bitmap is exact and quicker than a Bloom filter, and is taken up to this many bits, or this many for each key. */
const SMALL_BITMAP_BITS = 2 ** 23;
const MAX_BITMAP_BITS_PER_KEY = 64;
const KEYS_PER_BLOOM_WORD = 4;
/** An interval that leaves at most this share of a column's range spares the flags enough rows to be tested first. */
const NARROW_SHARE = 1 / 8;

/** What the build side of a hash join tells a scan under its probe side. */
export interface RuntimeFilter {
  /** The column's position in the rowsets. */
  readonly column: number;
  /** The interval is empty when the build side has no key at all. */
  readonly interval: OrdinalInterval;
  /** The address of a `KeySet`, or 0. */
  readonly keySet: Pointer;
  /** Whether rows must be tested against the interval. That is quicker than any set, but flags can do without. */
  readonly testsInterval: boolean;
  /** The share of the column's range that the keys fill. */
  readonly density: number;
}

export function keysOf({ table, key }: RuntimeFilterSpec, built: HashTable, scratch: Scratch): FlatVector {
  return built.rows(scratch).columns[table.keys[key].position].flat();
}

/** The keys of the first filter that has few and leads an index. */
export function runtimeKeyRanges(
  specs: readonly RuntimeFilterSpec[],
  query: QueryContext,
  scratch: Scratch,
): KeyRanges | undefined {
  for (const spec of specs) {
    const built = new HashTable(spec.table, query);
    if (!spec.index || built.rowCount === 0 || built.rowCount > MAX_LISTED_KEYS) continue;
    const keys = keysOf(spec, built, scratch);
    const values = Array.from({ length: built.rowCount }, (_, row) =>
      constantExpr(readValue(query.heap, keys, row), keys.type),
    );
    return { ...spec.index, equalities: [values] };
  }
  return undefined;
}

export function intervalOf({ key }: RuntimeFilterSpec, built: HashTable, heap: Heap): OrdinalInterval {
  return built.rowCount === 0 ? { low: 1n, high: 0n } : readOrdinalRange(heap, built.fieldOf(key));
}

export function spanOf({ low, high }: OrdinalInterval): number {
  return Number(high - low) + 1;
}

/** How many values lie in both intervals. */
function overlapOf(left: OrdinalInterval, right: OrdinalInterval): number {
  const spans = [left, right].flatMap(({ low }) => [left, right].map(({ high }) => spanOf({ low, high })));
  return Math.max(0, Math.min(...spans));
}

export function formOf(keyCount: number, keySpan: number, columnSpan: number, scannedRows: number): KeySetForm {
  if (columnSpan > 0 && columnSpan <= Math.min(MAX_FLAGS, scannedRows)) return KeySetForm.Flags;
  const isNarrow = keySpan <= Math.max(SMALL_BITMAP_BITS, keyCount * MAX_BITMAP_BITS_PER_KEY) && keySpan < 2 ** 31;
  return isNarrow ? KeySetForm.Bitmap : KeySetForm.Bloom;
}

/** Gives 0 if the keys fill their `interval`, which is then filter enough. The set is for the values in `covered`. */
export function* buildKeySet(
  keys: FlatVector,
  count: number,
  form: KeySetForm,
  interval: OrdinalInterval,
  covered: OrdinalInterval,
  { heap, arena }: QueryContext,
): Steps<Pointer> {
  const bloomWords = form === KeySetForm.Bloom ? Math.ceil(count / KEYS_PER_BLOOM_WORD) : 0;
  const bytes = form === KeySetForm.Flags ? 2 * spanOf(covered) : bloomWords * 8 || bitmapBytes(spanOf(covered));
  const set = heap.allocateZeroed(arena, KeySetLayout.byteLength);
  heap.setInt64(set + KeySetLayout.low, covered.low);
  heap.setInt64(set + KeySetLayout.high, covered.high);
  heap.set(set + KeySetLayout.form, form);
  heap.set(set + KeySetLayout.bloomWords, bloomWords);
  heap.set(set + KeySetLayout.data, heap.allocateZeroed(set, bytes));
  let distinctCount = 0;
  for (let first = 0; first < count; first += RUN_ROWS, yield) {
    const { type, data, validity } = sliceOf(keys, first);
    distinctCount += heap.kernels.addToKeySet(set, physicalOf(type), data, validity, Math.min(RUN_ROWS, count - first));
  }
  if (distinctCount !== overlapOf(interval, covered)) return set;
  heap.free(set);
  return 0;
}

/**
 * Builds the runtime filters for a scan of these rowsets. The filters that need no set come first, and then the
 * sparsest.
 */
export function* buildRuntimeFilters(
  specs: readonly RuntimeFilterSpec[],
  entries: readonly RowsetEntry[],
  query: QueryContext,
  scratch: Scratch,
): Steps<RuntimeFilter[]> {
  const { heap } = query;
  const scannedRows = liveRowsIn(entries);
  const filters: RuntimeFilter[] = [];
  for (const spec of specs) {
    const built = new HashTable(spec.table, query);
    const { rowCount } = built;
    const interval = intervalOf(spec, built, heap);
    const stored = coveringRangeOf(entries, spec.column, scratch);
    const type = spec.table.types[spec.table.keys[spec.key].position];
    const isWorthASet =
      interval.low < interval.high && rowCount < scannedRows && !isString(type) && !hasDistinctEquals(type);
    const form = formOf(rowCount, spanOf(interval), spanOf(stored), scannedRows);
    const covered = form === KeySetForm.Flags ? stored : interval;
    const keySet = isWorthASet
      ? yield* buildKeySet(keysOf(spec, built, scratch), rowCount, form, interval, covered, query)
      : 0;
    const share = overlapOf(interval, stored) / spanOf(stored);
    const testsInterval = !keySet || form !== KeySetForm.Flags || share <= NARROW_SHARE;
    const density = Math.min(share, rowCount / spanOf(stored));
    filters.push({ column: spec.column, interval, keySet, testsInterval, density });
  }
  return filters.sort(
    (left, right) => Math.sign(left.keySet) - Math.sign(right.keySet) || left.density - right.density,
  );
}
