import { Encoding, Physical, SegmentLayout } from '../bindings/generated.js';
import { physicalOf } from '../types/sql-type.js';
import type { Heap, Pointer } from '../wasm/heap.js';
import { rowCountOf, segmentOf } from './rowset.js';
import type { StoredColumn } from './stored-rows.js';
import { fieldColumnsOf } from './struct-columns.js';

/** Text functions take some milliseconds for this much. A full chunk has it at 256 bytes a row. */
const TEXT_BYTES_PER_STEP = 2 ** 19;

/** Gives 0 for a column that is not text. */
export function meanTextBytes(heap: Heap, rowset: Pointer, source: StoredColumn): number {
  const { column, type, firstField } = source;
  if (firstField) return fieldColumnsOf(source).reduce((bytes, field) => bytes + meanTextBytes(heap, rowset, field), 0);
  if (physicalOf(type) !== Physical.String) return 0;
  const segment = segmentOf(heap, rowset, column);
  const isCoded = heap.get(segment + SegmentLayout.encoding) === Encoding.Dictionary;
  const count = isCoded ? heap.get(segment + SegmentLayout.entryCount) : rowCountOf(heap, rowset);
  const offsets = heap.get(segment + SegmentLayout.entryOffsets);
  return count && (heap.get(offsets + count * 4) - heap.get(offsets)) / count;
}

/** How many rows may share a chunk, by the mean length of their longest column, so that no step over them is long. */
export function rowsPerStep(heap: Heap, rowset: Pointer, columns: readonly StoredColumn[]): number {
  let meanBytes = 1;
  for (const column of columns) meanBytes = Math.max(meanBytes, meanTextBytes(heap, rowset, column));
  return Math.ceil(TEXT_BYTES_PER_STEP / meanBytes);
}
