// Deleting takes memory before it gives any back: first for bitmaps, and then for a copy of the rows that stay. So
// tables may not fill the whole limit, and no rowset may be too large to rewrite in the rest.

import type { Heap } from '../wasm/heap.js';
import type { Weigh } from './compaction-policy.js';
import { bytesOf, entriesOf, forEachBlockOf, type RowsetEntry } from './rowset.js';
import type { TableVersion } from './table-version.js';

const RESERVE_SHARE = 1 / 8;
/** The chunks of a scan and of a merge take this much, however small the table. */
const MIN_RESERVE_BYTES = 2 ** 19;
/** Merges leave the rest of the reserve to deletes, since a snapshot may keep their inputs alive. */
const MERGE_SHARE_OF_RESERVE = 3 / 4;
/** For each row a merge holds its origin and, for one index at a time, a key and a ref. */
export const MERGE_BYTES_PER_ROW = 32;

function reserveOf({ limit }: Heap): number {
  return Math.max(limit * RESERVE_SHARE, MIN_RESERVE_BYTES);
}

/** The most that writes may make all tables hold. */
export function tableCapacityOf(heap: Heap): number {
  return Math.floor(heap.limit - reserveOf(heap));
}

/** The most that it may cost to rewrite one rowset. */
export function mergeRoomOf(heap: Heap): number {
  return reserveOf(heap) * MERGE_SHARE_OF_RESERVE;
}

function liveBytesOf(heap: Heap, entry: RowsetEntry): number {
  return (bytesOf(heap, entry) * entry.liveRows) / entry.rowCount;
}

export function deadBytesOf(heap: Heap, entry: RowsetEntry): number {
  return bytesOf(heap, entry) - liveBytesOf(heap, entry);
}

/** About what a merge takes for this input, while it runs. */
export function mergeCostOf(heap: Heap, entry: RowsetEntry): number {
  return liveBytesOf(heap, entry) + entry.liveRows * MERGE_BYTES_PER_ROW;
}

export function weigherOf(heap: Heap): Weigh {
  return (entry) => mergeCostOf(heap, entry) / mergeRoomOf(heap);
}

/** Whether the merged rowset fits and still leaves room for deletes, even if a snapshot keeps the inputs alive. */
export function canStoreMergeOf(heap: Heap, inputs: readonly RowsetEntry[]): boolean {
  const output = inputs.reduce((bytes, entry) => bytes + liveBytesOf(heap, entry), 0);
  return heap.kernels.storedBytes() + output <= tableCapacityOf(heap) + mergeRoomOf(heap);
}

function isSmaller({ rowCount, schema }: TableVersion, before: TableVersion): boolean {
  const { columns, indexes } = before.schema;
  return rowCount < before.rowCount || schema.columns.length < columns.length || schema.indexes.length < indexes.length;
}

/** The bytes by which a write would take the tables past their capacity. Both versions must be retained. */
export function excessBytesOf(heap: Heap, written: TableVersion, before: TableVersion | undefined): number {
  let excess = heap.kernels.storedBytes() - tableCapacityOf(heap);
  if (excess <= 0 || (before && isSmaller(written, before))) return 0;
  const dropped = new Set<number>();
  for (const entry of entriesOf(before?.tablets ?? [])) forEachBlockOf(heap, entry, (block) => dropped.add(block));
  for (const entry of entriesOf(written.tablets)) forEachBlockOf(heap, entry, (block) => dropped.delete(block));
  for (const block of dropped) excess -= heap.kernels.ownedBytes(block);
  return Math.max(excess, 0);
}
