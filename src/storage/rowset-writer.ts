import type { SqlType } from '../types/sql-type.js';
import type { Steps } from '../types/steps.js';
import { type Chunk, MAX_CHUNK_ROWS } from '../wasm/chunk.js';
import type { Heap, Pointer } from '../wasm/heap.js';
import { Scratch } from '../wasm/scratch.js';
import { Selection } from '../wasm/selection.js';
import { REF_BYTES, StoredRows } from '../wasm/stored-rows.js';
import type { FlatVector } from '../wasm/vector.js';
import { KeyCodec, type KeyColumn } from './key-codec.js';
import { type MergeInput, mergeInputs } from './merging-reader.js';
import { allocateRowset, segmentOf } from './rowset.js';
import { SegmentWriter } from './segment-writer.js';
import { sortKeys } from './sort-keys.js';

export interface RowsetFormat {
  readonly types: readonly SqlType[];
  /** What the rows are sorted by. When it is empty they keep their order of arrival. */
  readonly key: readonly KeyColumn[];
  /** Dictionaries and statistics are not worth the hashing for rows that are read once. */
  readonly isLasting: boolean;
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
  writeSelected(rows: Chunk, { indices, count: rowCount }: Selection): Steps<Pointer> {
    return this.write(rowCount, (column, first, count, scratch) =>
      rows.columns[column].select(new Selection(indices + first * 4, count, scratch)).flat(),
    );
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
    const rowset = yield* this.write(rowCount, (column, first, count, blockScratch) =>
      StoredRows.fromRefs(refs + first * REF_BYTES, count, blockScratch).read({ column, type: format.types[column] }),
    );
    return { rowset, origins: refs };
  }

  private *write(rowCount: number, readColumn: ColumnReader): Steps<Pointer> {
    const { heap } = this;
    const { types, isLasting } = this.format;
    const rowset = allocateRowset(heap, this.owner, types.length, rowCount, isLasting);
    const scratch = new Scratch(heap, rowset);
    for (const [column, type] of types.entries()) {
      const read = readColumn.bind(undefined, column);
      const segment = segmentOf(rowset, column);
      yield* new SegmentWriter({ rowset, segment, type, rowCount, isLasting, read }, scratch).write();
      yield;
    }
    scratch.release();
    return rowset;
  }
}
