import { RowsetLayout, SEGMENT_STRIDE, SEGMENTS_OFFSET } from '../wasm/generated.js';
import type { Heap, Pointer } from '../wasm/heap.js';

/** Caps the room that writing or merging one rowset needs. */
export const MAX_ROWSET_ROWS = 2 ** 22;

/** A rowset as one version of a table has it. Plain data, which workers get with each query. */
export interface RowsetEntry {
  readonly rowset: Pointer;
  readonly rowCount: number;
  /** An `IndexRun` for each index of the table. */
  readonly indexes: readonly Pointer[];
  /** The commits whose rows it holds. */
  readonly firstVersion: number;
  readonly lastVersion: number;
}

/** Rowsets, oldest first. */
export type Tablet = readonly RowsetEntry[];

export function segmentOf(rowset: Pointer, column: number): Pointer {
  return rowset + SEGMENTS_OFFSET + column * SEGMENT_STRIDE;
}

export function rowCountOf(heap: Heap, rowset: Pointer): number {
  return heap.get(rowset + RowsetLayout.rowCount);
}

export function readerCountOf(heap: Heap, rowset: Pointer): number {
  return heap.atomicGet(rowset + RowsetLayout.readers);
}

/** Counts a reader, and keeps the rowset alive for it. Any thread may do so. */
export function captureRowset(heap: Heap, rowset: Pointer): void {
  heap.kernels.retain(rowset);
  heap.atomicAdd(rowset + RowsetLayout.readers, 1);
}

export function releaseRowset(heap: Heap, rowset: Pointer): void {
  heap.atomicAdd(rowset + RowsetLayout.readers, -1);
  heap.kernels.release(rowset);
}
