import { Encoding, SegmentLayout } from '../wasm/generated.js';
import type { Heap } from '../wasm/heap.js';
import { segmentOf } from './rowset.js';
import type { TableVersion } from './table-version.js';

/** An upper estimate of a column's distinct values, from the dictionaries and ranges that its segments have anyway. */
export function estimateDistinct(heap: Heap, table: TableVersion, column: number): number {
  let inSegments = 0;
  let low = Infinity;
  let high = -Infinity;
  for (const { rowset, rowCount } of table.tablets.flat()) {
    const segment = segmentOf(rowset, column);
    const encoding = heap.get(segment + SegmentLayout.encoding);
    inSegments += encoding === Encoding.Dictionary ? heap.get(segment + SegmentLayout.entryCount) : rowCount;
    const hasRange = encoding === Encoding.Offsets;
    low = hasRange ? Math.min(low, Number(heap.getInt64(segment + SegmentLayout.low))) : -Infinity;
    high = hasRange ? Math.max(high, Number(heap.getInt64(segment + SegmentLayout.high))) : Infinity;
  }
  return Math.max(1, Math.min(inSegments, high - low + 1));
}
