import { DELETE_PAGE_ROWS, RowsetLayout, SEGMENT_STRIDE, SEGMENTS_OFFSET } from '../bindings/generated.js';
import type { Heap, Pointer } from '../wasm/heap.js';

/** Caps the room that writing or merging one rowset needs. */
export const MAX_ROWSET_ROWS = 2 ** 22;

/** A rowset as one version of a table has it. Plain data, which workers get with each query. */
export interface RowsetEntry {
  readonly rowset: Pointer;
  /** After `ALTER TABLE`, the earlier rowsets that own the data of some of its segments. */
  readonly lenders?: readonly Pointer[];
  readonly rowCount: number;
  /** An `IndexRun` for each index of the table. */
  readonly indexes: readonly Pointer[];
  /** The pages of its delete bitmap, or 0. */
  readonly deletes: Pointer;
  /** At least one: a commit drops a rowset that it leaves without. */
  readonly liveRows: number;
  /** The commits whose rows it holds. */
  readonly firstVersion: number;
  readonly lastVersion: number;
}

/** Rowsets, oldest first. */
export type Tablet = readonly RowsetEntry[];

/** `flat` takes microseconds, and most tables have one tablet. */
export function entriesOf(tablets: readonly Tablet[]): readonly RowsetEntry[] {
  return tablets.length === 1 ? tablets[0] : tablets.flat();
}

export function liveRowsIn(entries: readonly RowsetEntry[]): number {
  return entries.reduce((rows, { liveRows }) => rows + liveRows, 0);
}

export function deletePageCountOf({ rowCount }: RowsetEntry): number {
  return Math.ceil(rowCount / DELETE_PAGE_ROWS);
}

/** Each of these blocks may be shared with other versions of the entry. */
export function forEachBlockOf(heap: Heap, entry: RowsetEntry, visit: (block: Pointer) => void): void {
  visit(entry.rowset);
  if (entry.lenders) for (const lender of entry.lenders) visit(lender);
  for (const index of entry.indexes) visit(index);
  if (!entry.deletes) return;
  for (let place = entry.deletes, end = place + deletePageCountOf(entry) * 4; place < end; place += 4) {
    if (heap.get(place)) visit(heap.get(place));
  }
  visit(entry.deletes);
}

export function bytesOf(heap: Heap, entry: RowsetEntry): number {
  let bytes = 0;
  forEachBlockOf(heap, entry, (block) => {
    bytes += heap.kernels.ownedBytes(block);
  });
  return bytes;
}

export function segmentOf(rowset: Pointer, column: number): Pointer {
  return rowset + SEGMENTS_OFFSET + column * SEGMENT_STRIDE;
}

/** Its segments are yet to be written. */
export function allocateRowset(
  heap: Heap,
  owner: Pointer,
  columnCount: number,
  rowCount: number,
  isLasting: boolean,
): Pointer {
  const rowset = heap.allocateZeroed(owner, segmentOf(0, columnCount));
  heap.set(rowset + RowsetLayout.rowCount, rowCount);
  heap.set(rowset + RowsetLayout.isLasting, Number(isLasting));
  return rowset;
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
