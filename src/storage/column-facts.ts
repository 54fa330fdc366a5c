// What a segment's header tells of its values, without reading them.

import { BLOCK_ROWS, KEY_FIELD_STRIDE, OrdinalRangeLayout, SegmentLayout } from '../bindings/generated.js';
import { hasDistinctEquals } from '../types/sql-type.js';
import type { Heap, Pointer } from '../wasm/heap.js';
import type { Scratch } from '../wasm/scratch.js';
import type { RowsetEntry } from './rowset.js';
import { rowCountOf, segmentOf } from './rowset.js';
import type { StoredColumn } from './stored-rows.js';
import { fieldColumnsOf } from './struct-columns.js';

/** Both ends are included. It is empty when `low > high`. */
export interface OrdinalInterval {
  readonly low: bigint;
  readonly high: bigint;
}

/** The range of the values that are not NULL, counting the values of deleted rows too. */
export function ordinalRangeOf(heap: Heap, rowset: Pointer, column: number): OrdinalInterval {
  return readOrdinalRange(heap, segmentOf(heap, rowset, column));
}

/** The range of the values that are not NULL, over several rowsets. */
export function coveringRangeOf(
  entries: readonly Pick<RowsetEntry, 'rowset'>[],
  column: number,
  scratch: Scratch,
): OrdinalInterval {
  const { heap } = scratch;
  const field = scratch.allocate(KEY_FIELD_STRIDE);
  heap.kernels.clearRange(field);
  for (const { rowset } of entries) heap.kernels.coverSegment(field, segmentOf(heap, rowset, column));
  return readOrdinalRange(heap, field);
}

/** A `KeyField` and a `Segment` both begin with an `OrdinalRange`. */
export function readOrdinalRange(heap: Heap, range: Pointer): OrdinalInterval {
  return { low: heap.getInt64(range + OrdinalRangeLayout.low), high: heap.getInt64(range + OrdinalRangeLayout.high) };
}

export function writeOrdinalRange(heap: Heap, range: Pointer, { low, high }: OrdinalInterval): void {
  heap.setInt64(range + OrdinalRangeLayout.low, low);
  heap.setInt64(range + OrdinalRangeLayout.high, high);
}

/** Whether every row is NULL in the column, deleted rows too. */
export function isAllNull(heap: Heap, rowset: Pointer, column: number): boolean {
  const { low, high } = ordinalRangeOf(heap, rowset, column);
  return low > high;
}

/**
 * Blocks that hold the column's least and greatest value, counting deleted rows. One of each is enough, unless values
 * with the same ordinal can differ.
 */
export function extremeBlocksOf(heap: Heap, rowset: Pointer, { column, type }: StoredColumn): number[] {
  const segment = segmentOf(heap, rowset, column);
  const ranges = heap.get(segment + SegmentLayout.blocks);
  const blockCount = Math.ceil(rowCountOf(heap, rowset) / BLOCK_ROWS);
  return [OrdinalRangeLayout.low, OrdinalRangeLayout.high].flatMap((end) => {
    const extreme = heap.getInt64(segment + end);
    const blocks: number[] = [];
    for (let block = 0; block < blockCount && (blocks.length === 0 || hasDistinctEquals(type)); block++) {
      const range = ranges + block * OrdinalRangeLayout.byteLength;
      const isEmpty = (): boolean =>
        heap.getInt64(range + OrdinalRangeLayout.low) > heap.getInt64(range + OrdinalRangeLayout.high);
      if (heap.getInt64(range + end) === extreme && !isEmpty()) blocks.push(block);
    }
    return blocks;
  });
}

export function overlap(one: OrdinalInterval, other: OrdinalInterval): boolean {
  return one.low <= other.high && other.low <= one.high;
}

/** Whether the values of the columns are in memory, as they always are where the table lies in no file. */
export function areLoaded(heap: Heap, rowset: Pointer, columns: readonly StoredColumn[]): boolean {
  return columns.every(
    (stored) =>
      !heap.get(segmentOf(heap, rowset, stored.column) + SegmentLayout.absentBytes) &&
      areLoaded(heap, rowset, fieldColumnsOf(stored)),
  );
}
