import { DELETE_PAGE_ROWS, RowsetLayout, SegmentLayout } from '../bindings/generated.js';
import type { Heap, Pointer } from '../wasm/heap.js';

/** Caps the room that writing or merging one rowset needs. */
export const MAX_ROWSET_ROWS = 2 ** 22;

/** A rowset as one version of a table has it. Plain data, which workers get with each query. */
export interface RowsetEntry {
  /** The id stays the same through deletes and `ALTER TABLE`, for as long as the rows keep their numbers. */
  readonly id: number;
  readonly rowset: Pointer;
  readonly rowCount: number;
  /** An `IndexRun` for each index of the table. */
  readonly indexes: readonly Pointer[];
  /** The pages of its delete bitmap, or 0. */
  readonly deletes: Pointer;
  /** There is at least one live row, since a commit drops a rowset that it leaves without any. */
  readonly liveRows: number;
  /** The commits whose rows it holds. */
  readonly firstVersion: number;
  readonly lastVersion: number;
}

/** The entry of a rowset that has just been written. */
export function createEntry(
  heap: Heap,
  rowset: Pointer,
  indexes: readonly Pointer[],
  firstVersion: number,
  lastVersion: number,
): RowsetEntry {
  const rowCount = rowCountOf(heap, rowset);
  return {
    id: heap.kernels.nextId(),
    rowset,
    rowCount,
    indexes,
    deletes: 0,
    liveRows: rowCount,
    firstVersion,
    lastVersion,
  };
}

/** A spread would give the copy another hidden class, and slow every loop over a tablet. */
export function withDeletes(entry: RowsetEntry, deletes: Pointer, liveRows: number): RowsetEntry {
  const { id, rowset, rowCount, indexes, firstVersion, lastVersion } = entry;
  return { id, rowset, rowCount, indexes, deletes, liveRows, firstVersion, lastVersion };
}

/** Rowsets, oldest first. */
export type Tablet = readonly RowsetEntry[];

/** All the rowsets of a table. The usual case of one tablet avoids `Array.flat`, which takes microseconds. */
export function entriesOf(tablets: readonly Tablet[]): readonly RowsetEntry[] {
  return tablets.length === 1 ? tablets[0] : tablets.flat();
}

export function liveRowsIn(entries: readonly RowsetEntry[]): number {
  let rows = 0;
  for (let entry = 0; entry < entries.length; entry++) rows += entries[entry].liveRows;
  return rows;
}

export function deletePageCountOf({ rowCount }: RowsetEntry): number {
  return Math.ceil(rowCount / DELETE_PAGE_ROWS);
}

/** Takes a reference to each block of the entry, any of which other versions of it may share. */
export function retainEntry({ kernels }: Heap, entry: RowsetEntry): void {
  kernels.retainRowset(entry.rowset);
  for (let index = 0; index < entry.indexes.length; index++) kernels.retain(entry.indexes[index]);
  if (entry.deletes) kernels.retainDeletes(entry.deletes, deletePageCountOf(entry));
}

export function releaseEntry({ kernels }: Heap, entry: RowsetEntry): void {
  kernels.releaseRowset(entry.rowset);
  for (let index = 0; index < entry.indexes.length; index++) kernels.release(entry.indexes[index]);
  if (entry.deletes) kernels.releaseDeletes(entry.deletes, deletePageCountOf(entry));
}

/** The blocks that hold its data. None of them owns another. */
export function forEachBlockOf(heap: Heap, entry: RowsetEntry, visit: (block: Pointer) => void): void {
  const columnCount = heap.get(entry.rowset + RowsetLayout.columnCount);
  for (let column = 0; column < columnCount; column++) visit(segmentOf(heap, entry.rowset, column));
  for (const index of entry.indexes) visit(index);
  if (!entry.deletes) return;
  for (let place = entry.deletes, end = place + deletePageCountOf(entry) * 4; place < end; place += 4) {
    if (heap.get(place)) visit(heap.get(place));
  }
  visit(entry.deletes);
}

/** What it takes once all its columns are in memory. */
export function bytesOf(heap: Heap, entry: RowsetEntry): number {
  let bytes = loadedBytesOf(heap, entry);
  for (let column = heap.get(entry.rowset + RowsetLayout.columnCount) - 1; column >= 0; column--)
    bytes += heap.get(segmentOf(heap, entry.rowset, column) + SegmentLayout.absentBytes);
  return bytes;
}

export function loadedBytesOf(heap: Heap, entry: RowsetEntry): number {
  let bytes = heap.kernels.blockBytes(entry.rowset);
  forEachBlockOf(heap, entry, (block) => {
    bytes += heap.kernels.ownedBytes(block);
  });
  return bytes;
}

function segmentSlotOf(rowset: Pointer, column: number): Pointer {
  return rowset + RowsetLayout.byteLength + column * 4;
}

export function segmentOf(heap: Heap, rowset: Pointer, column: number): Pointer {
  return heap.get(segmentSlotOf(rowset, column));
}

export function setSegment(heap: Heap, rowset: Pointer, column: number, segment: Pointer): void {
  heap.set(segmentSlotOf(rowset, column), segment);
}

/** The rowset's segments are yet to be set. */
export function allocateRowset(
  heap: Heap,
  owner: Pointer,
  columnCount: number,
  rowCount: number,
  isInTable: boolean,
): Pointer {
  const rowset = heap.allocateZeroed(owner, segmentSlotOf(0, columnCount));
  heap.set(rowset + RowsetLayout.rowCount, rowCount);
  heap.set(rowset + RowsetLayout.columnCount, columnCount);
  heap.set(rowset + RowsetLayout.isInTable, Number(isInTable));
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
  heap.kernels.retainRowset(rowset);
  heap.atomicAdd(rowset + RowsetLayout.readers, 1);
}

export function releaseRowset(heap: Heap, rowset: Pointer): void {
  heap.atomicAdd(rowset + RowsetLayout.readers, -1);
  heap.kernels.releaseRowset(rowset);
}
