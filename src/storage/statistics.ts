import {
  BLOCK_ROWS,
  Encoding,
  OrdinalRangeLayout as Range,
  SegmentLayout,
  SKETCH_REGISTERS,
} from '../bindings/generated.js';
import type { Heap, Pointer } from '../wasm/heap.js';
import type { Scratch } from '../wasm/scratch.js';
import { areLoaded } from './column-facts.js';
import { REF_BYTES, writeRef } from './row-ref.js';
import { entriesOf, type RowsetEntry, segmentOf } from './rowset.js';
import { storedColumns } from './schema.js';
import { StoredRows } from './stored-rows.js';
import type { TableVersion } from './table-version.js';

/** Estimates, from what segments record as they are written. Deleted rows still count. */
export interface ColumnStatistics {
  readonly distinctCount: number;
  /** Only integers, dates and decimals have a range, which is of their stored values. */
  readonly range?: { readonly low: number; readonly high: number };
}

/** A block of a clustered column spans less than this share of its rowset's range. */
const CLUSTERED_SHARE = 1 / 8;

const known = new WeakMap<TableVersion, ColumnStatistics[]>();

/** HyperLogLog's estimate for the union of the sketches, by linear counting while many registers are empty. */
function countInSketches(heap: Heap, sketches: readonly Pointer[]): number {
  let inverseSum = 0;
  let emptyCount = 0;
  for (let register = 0; register < SKETCH_REGISTERS; register++) {
    let rank = 0;
    for (const sketch of sketches) rank = Math.max(rank, heap.u8[sketch + register]);
    inverseSum += 1 / (1 << rank);
    if (rank === 0) emptyCount++;
  }
  const estimate = (0.7213 / (1 + 1.079 / SKETCH_REGISTERS)) * (SKETCH_REGISTERS ** 2 / inverseSum);
  return estimate < 2.5 * SKETCH_REGISTERS && emptyCount > 0
    ? SKETCH_REGISTERS * Math.log(SKETCH_REGISTERS / emptyCount)
    : estimate;
}

function measure(heap: Heap, table: TableVersion, column: number): ColumnStatistics {
  const sketches: Pointer[] = [];
  let [largestDictionary, otherRows, low, high] = [0, 0, Infinity, -Infinity];
  for (const { rowset, rowCount } of entriesOf(table.tablets)) {
    const segment = segmentOf(heap, rowset, column);
    const encoding = heap.get(segment + SegmentLayout.encoding);
    const sketch = heap.get(segment + SegmentLayout.sketch);
    if (sketch) sketches.push(sketch);
    else if (encoding !== Encoding.Dictionary) otherRows += rowCount;
    else largestDictionary = Math.max(largestDictionary, heap.get(segment + SegmentLayout.entryCount));
    const hasRange = encoding === Encoding.Offsets;
    low = hasRange ? Math.min(low, Number(heap.getInt64(segment + SegmentLayout.low))) : -Infinity;
    high = hasRange ? Math.max(high, Number(heap.getInt64(segment + SegmentLayout.high))) : Infinity;
  }
  const isKey = table.schema.indexes.some(
    ({ isUnique, columns }) => isUnique && columns.length === 1 && columns[0] === column,
  );
  const counted = isKey
    ? table.rowCount
    : largestDictionary + otherRows + (sketches.length > 0 ? countInSketches(heap, sketches) : 0);
  const range = low <= high && Number.isFinite(low) ? { low, high } : undefined;
  return { distinctCount: Math.max(1, Math.min(counted, table.rowCount, high - low + 1)), range };
}

export function statisticsOf(heap: Heap, table: TableVersion, column: number): ColumnStatistics {
  const columns = known.get(table) ?? [];
  known.set(table, columns);
  columns[column] ??= measure(heap, table, column);
  return columns[column];
}

/** Planning loads nothing, so it can look only at the rowsets in which these columns are in memory. */
export function loadedEntriesOf(
  heap: Heap,
  { schema, tablets }: TableVersion,
  columns: readonly number[],
): RowsetEntry[] {
  return entriesOf(tablets).filter(({ rowset }) => areLoaded(heap, rowset, storedColumns(schema, columns)));
}

/** Whether neighbouring rows hold like numbers, judging by the middle block of the first rowset in memory. */
export function isClustered(heap: Heap, table: TableVersion, column: number): boolean {
  const [entry] = loadedEntriesOf(heap, table, [column]);
  if (!entry) return true;
  const segment = segmentOf(heap, entry.rowset, column);
  const middle = Math.floor(entry.rowCount / BLOCK_ROWS / 2);
  const block = heap.get(segment + SegmentLayout.blocks) + middle * Range.byteLength;
  const spanOf = (range: Pointer): number =>
    Number(heap.getInt64(range + Range.high) - heap.getInt64(range + Range.low));
  return spanOf(block) < spanOf(segment) * CLUSTERED_SHARE;
}

/** The multiples of this ratio spread evenly over the fractions, and fall in step with no period. */
const GOLDEN_RATIO = (Math.sqrt(5) - 1) / 2;

/** Samples at most `maxRows` rows, one from each of that many equal parts of the rowsets. */
export function sampleOf(entries: readonly RowsetEntry[], maxRows: number, scratch: Scratch): StoredRows {
  const spacing = Math.max(1, entries.reduce((rows, { rowCount }) => rows + rowCount, 0) / maxRows);
  const refs = scratch.allocate(maxRows * REF_BYTES);
  let count = 0;
  let first = 0;
  for (const { rowset, rowCount } of entries) {
    for (; count < maxRows; count++) {
      const row = Math.floor(spacing * (count + ((count * GOLDEN_RATIO) % 1))) - first;
      if (row >= rowCount) break;
      writeRef(scratch.heap, refs, count, { rowset, row });
    }
    first += rowCount;
  }
  return StoredRows.fromRefs(refs, count, scratch);
}
