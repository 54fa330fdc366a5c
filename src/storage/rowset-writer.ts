import type { SqlType } from '../types/sql-type.js';
import type { Steps } from '../types/steps.js';
import { type Chunk, MAX_CHUNK_ROWS } from '../wasm/chunk.js';
import type { Heap, Pointer } from '../wasm/heap.js';
import { Scratch } from '../wasm/scratch.js';
import { Selection } from '../wasm/selection.js';
import { REF_BYTES, StoredRows } from '../wasm/stored-rows.js';
import { FlatVector } from '../wasm/vector.js';
import { sliceOf } from '../wasm/vector-operations.js';
import { KeyCodec, type KeyColumn } from './key-codec.js';
import { type MergeInput, mergeInputs } from './merging-reader.js';
import { allocateRowset, rowCountOf, segmentOf } from './rowset.js';
import type { SegmentRequest } from './segment-draft.js';
import { SegmentWriter } from './segment-writer.js';
import { sortKeys } from './sort-keys.js';

export interface RowsetFormat {
  readonly types: readonly SqlType[];
  /** What the rows are sorted by. When it is empty they keep their order of arrival. */
  readonly key: readonly KeyColumn[];
  /** Dictionaries and statistics are not worth the hashing for rows that are read once. */
  readonly isLasting: boolean;
}

interface Stretch {
  readonly rowset: Pointer;
  readonly first: number;
}

type ColumnReader = (column: number, first: number, count: number, scratch: Scratch) => FlatVector;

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
  writeSelected(rows: Chunk, { indices, count: rowCount }: Selection, willBeMerged = false): Steps<Pointer> {
    const isInOrder = this.heap.kernels.isSequence(indices, rowCount) !== 0;
    const read: ColumnReader = (column, first, count, scratch) => {
      const vector = rows.columns[column];
      // A block starts at a whole word of the validity.
      if (isInOrder && vector instanceof FlatVector) return sliceOf(vector, first);
      return vector.select(new Selection(indices + first * 4, count, scratch)).flat();
    };
    return this.write(rowCount, read, willBeMerged);
  }

  /** One rowset of the inputs' rows, which are `rowCount` in all, and the ref that each row came from. */
  *merge(inputs: readonly MergeInput[], rowCount: number): Steps<{ rowset: Pointer; origins: Pointer }> {
    const { heap, format } = this;
    const refs = heap.allocate(this.owner, rowCount * REF_BYTES);
    const scratch = new Scratch(heap, refs);
    const reader = mergeInputs({ heap, arena: refs, inputs, key: format.key, windowRows: MAX_CHUNK_ROWS });
    for (let merged = 0; merged < rowCount; yield) {
      scratch.reset();
      const rows = reader.read(scratch, Math.min(MAX_CHUNK_ROWS, rowCount - merged));
      if (!rows) continue;
      heap.copy(refs + merged * REF_BYTES, rows.refs, rows.count * REF_BYTES);
      merged += rows.count;
    }
    const takesAll = rowCount === inputs.reduce((rows, { rowset }) => rows + rowCountOf(heap, rowset), 0);
    // Where no row is left out, the first and the last ref tell whether all are neighbours, which are read faster.
    const stretchAt = (first: number, count: number): Stretch | undefined => {
      const [start, last] = [first, first + count - 1].map((position) => refs + position * REF_BYTES);
      const stretch = { rowset: heap.get(start + 4), first: heap.get(start) };
      const isWhole = heap.get(last + 4) === stretch.rowset && heap.get(last) === stretch.first + count - 1;
      return takesAll && isWhole ? stretch : undefined;
    };
    const read: ColumnReader = (column, first, count, blockScratch) => {
      const stretch = stretchAt(first, count);
      const rows = stretch
        ? StoredRows.stretch(stretch.rowset, stretch.first, count, blockScratch)
        : StoredRows.fromRefs(refs + first * REF_BYTES, count, blockScratch);
      return rows.read({ column, type: format.types[column] });
    };
    const rowset = yield* this.write(rowCount, read, false, stretchAt);
    return { rowset, origins: refs };
  }

  private *write(
    rowCount: number,
    readColumn: ColumnReader,
    willBeMerged: boolean,
    findStretch?: (first: number, count: number) => Stretch | undefined,
  ): Steps<Pointer> {
    const { heap } = this;
    const { types, isLasting } = this.format;
    const rowset = allocateRowset(heap, this.owner, types.length, rowCount, isLasting);
    const scratch = new Scratch(heap, rowset);
    for (const [column, type] of types.entries()) {
      const read = readColumn.bind(undefined, column);
      const segment = segmentOf(rowset, column);
      const stretchAt: SegmentRequest['stretchAt'] = (first, count) => {
        const stretch = findStretch?.(first, count);
        return stretch && { segment: segmentOf(stretch.rowset, column), first: stretch.first };
      };
      yield* new SegmentWriter(
        { rowset, segment, type, rowCount, isLasting, willBeMerged, read, stretchAt },
        scratch,
      ).write();
      yield;
    }
    scratch.release();
    return rowset;
  }
}
