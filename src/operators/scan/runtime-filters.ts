import { constantExpr } from '../../expr/expr.js';
import type { QueryContext } from '../../pipeline/query-context.js';
import { RUN_ROWS } from '../../storage/sort-keys.js';
import { hasDistinctEquals, isString } from '../../types/sql-type.js';
import type { Steps } from '../../types/steps.js';
import { KeyFieldLayout, KeySetLayout } from '../../wasm/generated.js';
import type { Pointer } from '../../wasm/heap.js';
import { physicalOf } from '../../wasm/physical.js';
import { bitmapBytes, type Scratch } from '../../wasm/scratch.js';
import { readValue } from '../../wasm/values.js';
import type { FlatVector } from '../../wasm/vector.js';
import { HashTable, sliceOf } from '../join/hash-table.js';
import type { OrdinalInterval } from './ordinal-bounds.js';
import type { KeyRanges, RuntimeFilterSpec } from './table-access.js';

/** So few keys are looked up in an index, in one batch of probes. */
const MAX_LISTED_KEYS = 1024;
/** A bitmap is exact and quicker than a Bloom filter, and is taken up to this many bits, or this many for each key. */
const SMALL_BITMAP_BITS = 2 ** 23;
const MAX_BITMAP_BITS_PER_KEY = 64;
const KEYS_PER_BLOOM_WORD = 4;

/** What the build side of a hash join tells a scan under its probe side. */
export interface RuntimeFilter {
  /** Its position in the rowsets. */
  readonly column: number;
  /** Empty when the build side has no key at all. */
  readonly interval: OrdinalInterval;
  /** A `KeySet`, or 0. */
  readonly keySet: Pointer;
  /** The share of its interval that the keys fill. */
  readonly density: number;
}

function keysOf({ table, key }: RuntimeFilterSpec, built: HashTable, scratch: Scratch): FlatVector {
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

function* buildKeySet(
  keys: FlatVector,
  count: number,
  { low, high }: OrdinalInterval,
  query: QueryContext,
): Steps<Pointer> {
  const { heap } = query;
  const span = Number(high - low) + 1;
  const bloomWords =
    span <= Math.max(SMALL_BITMAP_BITS, count * MAX_BITMAP_BITS_PER_KEY) && span < 2 ** 31
      ? 0
      : Math.ceil(count / KEYS_PER_BLOOM_WORD);
  const set = heap.allocateZeroed(query.arena, KeySetLayout.byteLength);
  const ordinal = heap.allocate(set, 8);
  heap.setInt64(set + KeySetLayout.low, low);
  heap.setInt64(set + KeySetLayout.high, high);
  heap.set(set + KeySetLayout.bloomWords, bloomWords);
  heap.set(set + KeySetLayout.bits, heap.allocateZeroed(set, bloomWords * 8 || bitmapBytes(span)));
  for (let first = 0; first < count; first += RUN_ROWS, yield) {
    const { type, data, validity } = sliceOf(keys, first);
    heap.kernels.addToKeySet(set, physicalOf(type), data, validity, Math.min(RUN_ROWS, count - first), ordinal);
  }
  return set;
}

/** The sparsest comes first. `scannedRows` is how many rows they could be applied to. */
export function* buildRuntimeFilters(
  specs: readonly RuntimeFilterSpec[],
  scannedRows: number,
  query: QueryContext,
  scratch: Scratch,
): Steps<RuntimeFilter[]> {
  const { heap } = query;
  const filters: RuntimeFilter[] = [];
  for (const spec of specs) {
    const built = new HashTable(spec.table, query);
    const { rowCount } = built;
    const field = built.fieldOf(spec.key);
    const interval =
      rowCount === 0
        ? { low: 1n, high: 0n }
        : { low: heap.getInt64(field + KeyFieldLayout.low), high: heap.getInt64(field + KeyFieldLayout.high) };
    const type = spec.table.types[spec.table.keys[spec.key].position];
    const isWorthASet =
      interval.low < interval.high && rowCount < scannedRows && !isString(type) && !hasDistinctEquals(type);
    const keySet = isWorthASet ? yield* buildKeySet(keysOf(spec, built, scratch), rowCount, interval, query) : 0;
    filters.push({
      column: spec.column,
      interval,
      keySet,
      density: rowCount / Number(interval.high - interval.low + 1n),
    });
  }
  return filters.sort((left, right) => left.density - right.density);
}
