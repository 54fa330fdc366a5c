import type { SqlType } from '../types/sql-type.js';
import { isString } from '../types/sql-type.js';
import type { Steps } from '../types/steps.js';
import { type Chunk, MAX_CHUNK_ROWS } from '../wasm/chunk.js';
import type { Heap, Pointer } from '../wasm/heap.js';
import { Scratch } from '../wasm/scratch.js';
import { Selection } from '../wasm/selection.js';
import { FlatVector } from '../wasm/vector.js';
import { sliceOf } from '../wasm/vector-operations.js';
import { coveringRangeOf } from './column-facts.js';
import { KeyCodec, type KeyColumn } from './key-codec.js';
import { type MergedColumn, writeMergedColumn } from './merged-column.js';
import { type MergeInput, mergeInputs } from './merging-reader.js';
import { REF_BYTES } from './row-ref.js';
import { allocateRowset, rowCountOf, segmentOf, setSegment } from './rowset.js';
import type { SegmentRequest } from './segment-draft.js';
import { SegmentWriter } from './segment-writer.js';
import { sortKeys } from './sort-keys.js';

export interface RowsetFormat {
  readonly types: readonly SqlType[];
  /** What the rows are sorted by. When it is empty they keep their order of arrival. */
  readonly key: readonly KeyColumn[];
  /** This is false for the runs of a sort, which are read once and are not worth dictionaries and statistics. */
  readonly isInTable: boolean;
}

/** Writes the columns of a merge, in any order and on any threads. */
export type ColumnsWriter = (columns: readonly MergedColumn[]) => Steps;

/** Makes rowsets, which belong to `owner` until something retains them. */
export class RowsetWriter {
  constructor(
    private readonly heap: Heap,
    private readonly owner: Pointer,
    private readonly format: RowsetFormat,
  ) {}

  /** The positions of the rows, of which there are at most `RUN_ROWS`, in key order. */
  sort(rows: Chunk, scratch: Scratch): Pointer {
    const { key } = this.format;
    if (key.length === 0 || rows.rowCount === 1) return Selection.range(0, rows.rowCount, scratch).indices;
    const values = key.map(({ column }) => rows.columns[column].flat());
    const codec = KeyCodec.forValues(this.heap, scratch, key, values, rows.rowCount);
    const keys = scratch.allocate(rows.rowCount * codec.keyBytes);
    codec.encode(values, rows.rowCount, keys, scratch);
    return sortKeys(scratch, codec.isWide, keys, rows.rowCount);
  }

  /** A rowset of the selected rows, in the selection's order. */
  *writeSelected(rows: Chunk, { indices, count: rowCount }: Selection, willBeMerged = false): Steps<Pointer> {
    const isInOrder = this.heap.kernels.isSequence(indices, rowCount) !== 0;
    // A segment reads its values several times, so each column is gathered once, when its turn comes.
    const room = new Scratch(this.heap, this.owner);
    const gather = (column: number): FlatVector => {
      // The sort has read the columns of the key already.
      const isKey = this.format.key.some((key) => key.column === column);
      const vector = isKey ? rows.columns[column].flat() : rows.columns[column];
      room.reset();
      return isInOrder && vector instanceof FlatVector
        ? vector
        : vector.select(new Selection(indices, rowCount, room)).flat();
    };
    const { heap, format } = this;
    const { types, isInTable } = format;
    const rowset = allocateRowset(heap, this.owner, types.length, rowCount, isInTable);
    const scratch = new Scratch(heap, rowset);
    for (const [column, type] of types.entries()) {
      const values = gather(column);
      // A block starts at a whole word of the validity.
      const read = (first: number): FlatVector => sliceOf(values, first);
      const request = { owner: rowset, type, rowCount, isInTable, willBeMerged, read };
      setSegment(heap, rowset, column, yield* new SegmentWriter(request, scratch).write());
      yield;
    }
    scratch.release();
    room.release();
    return rowset;
  }

  /** One rowset of the inputs' rows, which are `rowCount` in all, and the ref that each row came from. */
  *merge(
    inputs: readonly MergeInput[],
    rowCount: number,
    write?: ColumnsWriter,
  ): Steps<{ rowset: Pointer; origins: Pointer }> {
    const { heap, format } = this;
    const origins = heap.allocate(this.owner, rowCount * REF_BYTES);
    const scratch = new Scratch(heap, origins);
    const reader = mergeInputs({ heap, arena: origins, inputs, key: format.key, windowRows: MAX_CHUNK_ROWS });
    for (let merged = 0; merged < rowCount; yield) {
      scratch.reset();
      const rows = reader.read(scratch, Math.min(MAX_CHUNK_ROWS, rowCount - merged));
      if (!rows) continue;
      heap.copy(origins + merged * REF_BYTES, rows.refs, rows.count * REF_BYTES);
      merged += rows.count;
    }
    const takesAll = rowCount === inputs.reduce((rows, { rowset }) => rows + rowCountOf(heap, rowset), 0);
    const rowset = allocateRowset(heap, this.owner, format.types.length, rowCount, true);
    const columns = format.types.map((type, column) => {
      const range = takesAll && !isString(type) ? coveringRangeOf(inputs, column, scratch) : undefined;
      return { rowset, column, type, origins, takesAll, range };
    });
    if (write) yield* write(columns);
    else for (const column of columns) yield* writeMergedColumn(heap, column);
    return { rowset, origins };
  }
}

/**
 * A rowset with the same rows as `original` and other columns. Each is the number of a column of the original, whose
 * segment the two then share, or the values of a new one.
 */
export function* reshapeRowset(
  original: Pointer,
  columns: readonly (number | Pick<SegmentRequest, 'type' | 'read'>)[],
  owner: Pointer,
  scratch: Scratch,
): Steps<Pointer> {
  const { heap } = scratch;
  const rowCount = rowCountOf(heap, original);
  const rowset = allocateRowset(heap, owner, columns.length, rowCount, true);
  for (const [position, column] of columns.entries()) {
    const segment =
      typeof column === 'number'
        ? segmentOf(heap, original, column)
        : yield* new SegmentWriter({ ...column, owner: rowset, rowCount, isInTable: true }, scratch).write();
    setSegment(heap, rowset, position, segment);
  }
  yield;
  return rowset;
}
