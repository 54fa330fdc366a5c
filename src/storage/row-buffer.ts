import type { SqlType } from '../types/sql-type.js';
import { widthOf } from '../types/sql-type.js';
import { Chunk } from '../wasm/chunk.js';
import type { Heap, Pointer } from '../wasm/heap.js';
import { bitmapBytes, Scratch } from '../wasm/scratch.js';
import { vectorOf } from '../wasm/values.js';
import { FlatVector, type Vector } from '../wasm/vector.js';
import { adoptValues } from '../wasm/vector-operations.js';
import { REF_BYTES, writeRef } from './row-ref.js';
import { type FetchCounters, LazyVector, type StoredColumn, StoredRows } from './stored-rows.js';

interface ValueArray {
  readonly type: SqlType;
  /** The column of the chunks that fills it. */
  readonly position: number;
  data: Pointer;
  validity: Pointer;
}

interface RefArray {
  readonly position: number;
  readonly counters?: FetchCounters;
  data: Pointer;
}

type BufferedColumn = { values: ValueArray } | { refs: number; source: StoredColumn };

/**
 * Collects rows that must outlive their chunks. Lazy columns stay lazy, and cost one ref a row for each table.
 * All the chunks come from one place in a pipeline, so the first tells which columns are lazy.
 */
export class RowBuffer {
  rowCount = 0;
  /** What the copies of long strings take. */
  stringBytes = 0;
  private capacity = 0;
  private columns?: BufferedColumn[];
  private readonly valueArrays: ValueArray[] = [];
  private readonly refArrays: RefArray[] = [];
  private readonly arena: Pointer;
  private readonly strings: Scratch;

  constructor(
    private readonly heap: Heap,
    owner: Pointer,
  ) {
    this.arena = heap.createArena(owner);
    this.strings = new Scratch(heap, this.arena);
  }

  append(chunk: Chunk, first = 0, count: number = chunk.rowCount): void {
    this.columns ??= this.layOut(chunk);
    if (this.rowCount + count > this.capacity) this.grow(Math.max(this.rowCount + count, this.capacity * 2));
    for (const { position, data } of this.refArrays) {
      const { refs } = (chunk.columns[position] as LazyVector).rows;
      this.heap.copy(data + this.rowCount * REF_BYTES, refs + first * REF_BYTES, count * REF_BYTES);
    }
    for (const array of this.valueArrays) this.appendValues(array, chunk.columns[array.position].flat(), first, count);
    this.rowCount += count;
  }

  /** At least one chunk must have been appended before. */
  appendNullRow(): void {
    const { heap, rowCount } = this;
    if (rowCount === this.capacity) this.grow(rowCount + 1);
    for (const { data } of this.refArrays) writeRef(heap, data, rowCount, { rowset: 0, row: 0 });
    for (const array of this.valueArrays) this.appendValues(array, vectorOf(this.strings, array.type, [null]), 0, 1);
    this.rowCount++;
  }

  /** All the rows, however many. Valid until the buffer next changes. */
  view(scratch: Scratch): Chunk {
    const rows = this.refArrays.map(({ data, counters }) =>
      StoredRows.fromRefs(data, this.rowCount, scratch, counters),
    );
    const viewOf = (column: BufferedColumn): Vector =>
      'values' in column
        ? new FlatVector(column.values.type, column.values.data, column.values.validity)
        : new LazyVector(rows[column.refs], column.source);
    return new Chunk(this.columns?.map(viewOf) ?? [], this.rowCount);
  }

  clear(): void {
    this.rowCount = this.stringBytes = 0;
    this.strings.reset();
  }

  free(): void {
    this.heap.free(this.arena);
  }

  private layOut(chunk: Chunk): BufferedColumn[] {
    const seen: StoredRows[] = [];
    return chunk.columns.map((vector, position) => {
      if (!(vector instanceof LazyVector)) {
        const values = { type: vector.type, position, data: 0, validity: 0 };
        this.valueArrays.push(values);
        return { values };
      }
      if (!seen.includes(vector.rows)) {
        seen.push(vector.rows);
        this.refArrays.push({ position, counters: vector.rows.counters, data: 0 });
      }
      return { refs: seen.indexOf(vector.rows), source: vector.source };
    });
  }

  private appendValues(array: ValueArray, vector: FlatVector, first: number, count: number): void {
    const { heap, rowCount } = this;
    const width = widthOf(array.type);
    const target = array.data + rowCount * width;
    heap.copy(target, vector.data + first * width, count * width);
    this.stringBytes += adoptValues(array.type, target, count, (bytes) => this.strings.allocate(bytes), heap);
    if (vector.validity && !array.validity) {
      array.validity = heap.allocate(this.arena, bitmapBytes(this.capacity));
      heap.kernels.copyBits(0, 0, rowCount, array.validity, 0);
    }
    if (array.validity) heap.kernels.copyBits(vector.validity, first, count, array.validity, rowCount);
  }

  private grow(capacity: number): void {
    const { rowCount } = this;
    for (const array of this.refArrays)
      array.data = this.resize(array.data, rowCount * REF_BYTES, capacity * REF_BYTES);
    for (const array of this.valueArrays) {
      const width = widthOf(array.type);
      array.data = this.resize(array.data, rowCount * width, capacity * width);
      array.validity &&= this.resize(array.validity, bitmapBytes(rowCount), bitmapBytes(capacity));
    }
    this.capacity = capacity;
  }

  private resize(old: Pointer, usedBytes: number, bytes: number): Pointer {
    const resized = this.heap.allocate(this.arena, bytes);
    if (old) {
      this.heap.copy(resized, old, usedBytes);
      this.heap.free(old);
    }
    return resized;
  }
}
