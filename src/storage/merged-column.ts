import type { SqlType } from '../types/sql-type.js';
import type { Steps } from '../types/steps.js';
import type { Heap, Pointer } from '../wasm/heap.js';
import { Scratch } from '../wasm/scratch.js';
import type { OrdinalInterval } from './column-facts.js';
import { REF_BYTES, type RowRef, readRef } from './row-ref.js';
import { rowCountOf, segmentOf, setSegment } from './rowset.js';
import type { SegmentRequest } from './segment-draft.js';
import { SegmentWriter } from './segment-writer.js';
import { StoredRows } from './stored-rows.js';

/** A segment that a merge has yet to write. It is plain data, and any thread can write it. */
export interface MergedColumn {
  /** The merge's output. */
  readonly rowset: Pointer;
  readonly column: number;
  readonly type: SqlType;
  /** For each row, the ref of the one that it copies. */
  readonly origins: Pointer;
  /** Whether no row of the inputs is left out. */
  readonly takesAll: boolean;
  /** The range of the column's values, which is that of the inputs if it takes all their rows. */
  readonly range?: OrdinalInterval;
}

export function requestFor(
  heap: Heap,
  { rowset, column, type, origins, takesAll, range }: MergedColumn,
): SegmentRequest & Required<Pick<SegmentRequest, 'pick'>> {
  // Where no row is left out, the first and the last ref tell whether all are neighbours, which are read faster.
  const findSpan = (first: number, count: number): RowRef | undefined => {
    const [start, last] = [readRef(heap, origins, first), readRef(heap, origins, first + count - 1)];
    return takesAll && last.rowset === start.rowset && last.row === start.row + count - 1 ? start : undefined;
  };
  return {
    owner: rowset,
    type,
    rowCount: rowCountOf(heap, rowset),
    isInTable: true,
    range,
    read(first, count, scratch) {
      const start = findSpan(first, count);
      const rows = start
        ? StoredRows.span(start.rowset, start.row, count, scratch)
        : StoredRows.fromRefs(origins + first * REF_BYTES, count, scratch);
      return rows.read({ column, type });
    },
    pick: (rows) => StoredRows.fromRefs(rows.pick(origins, REF_BYTES), rows.count, rows.scratch).read({ column, type }),
    storedAt(first, count) {
      const start = findSpan(first, count);
      return start && { segment: segmentOf(heap, start.rowset, column), first: start.row };
    },
  };
}

export function* writeMergedColumn(heap: Heap, merged: MergedColumn): Steps {
  const scratch = new Scratch(heap, merged.rowset);
  setSegment(heap, merged.rowset, merged.column, yield* new SegmentWriter(requestFor(heap, merged), scratch).write());
  scratch.release();
  yield;
}
