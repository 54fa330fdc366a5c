import { BLOCK_ROWS, BLOCK_SKIPPED } from '../bindings/generated.js';
import type { Pointer } from '../wasm/heap.js';
import type { Scratch } from '../wasm/scratch.js';
import { SELECTION_SPARE_ROWS, Selection } from '../wasm/selection.js';
import { type FetchCounters, StoredRows } from './stored-rows.js';

export interface FilteredRowset {
  readonly rowset: Pointer;
  readonly deletes: Pointer;
  /** An array of `SegmentFilter`. */
  readonly filters: Pointer;
  readonly filterCount: number;
}

/** How many of the rows from `first` to before `end` lie in the block of the first. */
export function rowsInBlock(first: number, end: number): number {
  return Math.min(end - first, BLOCK_ROWS - (first % BLOCK_ROWS));
}

/** Of neighbouring rows in one block, those that are live and pass; or `'skipped'` if none in the whole block can. */
export function filterSpan(
  { rowset, deletes, filters, filterCount }: FilteredRowset,
  first: number,
  count: number,
  scratch: Scratch,
  counters?: FetchCounters,
): StoredRows | 'skipped' | undefined {
  const rows = StoredRows.span(rowset, first, count, scratch, counters);
  if (filterCount === 0 && !deletes) return rows;
  const selection = scratch.allocate((count + SELECTION_SPARE_ROWS) * 4);
  const bitmap = scratch.allocateBitmap(count);
  const passed = scratch.heap.kernels.filterRows(filters, filterCount, deletes, first, count, bitmap, selection);
  if (passed === BLOCK_SKIPPED) return 'skipped';
  if (passed === 0) return undefined;
  return passed === count ? rows : rows.select(new Selection(selection, passed, scratch));
}
