import { ColumnValuesLayout, SmallFormatLayout, SORT_COUNTER_BYTES, VECTOR_ROOM_BYTES } from '../bindings/generated.js';
import { physicalOf } from '../types/sql-type.js';
import { writeColumnValues } from '../wasm/column-values.js';
import type { Pointer } from '../wasm/heap.js';
import type { Scratch } from '../wasm/scratch.js';
import { SELECTION_SPARE_ROWS } from '../wasm/selection.js';
import type { FlatVector } from '../wasm/vector.js';
import { REF_BYTES } from './row-ref.js';
import { createEntry, type RowsetEntry } from './rowset.js';
import { allStoredColumns, primaryKeyOf, type TableSchema } from './schema.js';
import { segmentTypeOf } from './struct-columns.js';

/** A longer rowset gains by a dictionary and by buckets. */
export const MAX_SMALL_ROWS = 256;
/** This much text is copied in well under a millisecond. */
const MAX_SMALL_TEXT_BYTES = 2 ** 20;

const formats = new WeakMap<TableSchema, Uint32Array>();

/** The words of the table's `SmallFormat`. Its columns have no values. */
function smallFormatOf(schema: TableSchema): Uint32Array {
  const known = formats.get(schema);
  if (known) return known;
  const columns = allStoredColumns(schema);
  const keys = schema.indexes.flatMap((index) => [index.columns.length, ...index.columns]);
  const placeOf = (column: number): number => SmallFormatLayout.byteLength + column * ColumnValuesLayout.byteLength;
  const words = new Uint32Array(placeOf(columns.length) / 4 + keys.length);
  words[SmallFormatLayout.columnCount / 4] = columns.length;
  words[SmallFormatLayout.indexCount / 4] = schema.indexes.length;
  words[SmallFormatLayout.isKeyed / 4] = primaryKeyOf(schema) ? 1 : 0;
  for (const stored of columns)
    words[(placeOf(stored.column) + ColumnValuesLayout.physical) / 4] = physicalOf(segmentTypeOf(stored));
  words.set(keys, placeOf(columns.length) / 4);
  formats.set(schema, words);
  return words;
}

/**
 * Makes rowsets of up to `MAX_SMALL_ROWS` with their indexes, each in one call of a kernel. They belong to `owner` until a
 * commit retains them. It gives nothing if the texts are long or memory is short, and an `EntryWriter` must then do it.
 */
export class SmallRowsetWriter {
  private readonly format: Uint32Array;

  constructor(
    private readonly schema: TableSchema,
    private readonly owner: Pointer,
    private readonly scratch: Scratch,
  ) {
    this.format = smallFormatOf(schema);
  }

  /** There is a vector for each segment. */
  fromValues(vectors: readonly FlatVector[], count: number, version: number): RowsetEntry | undefined {
    const format = this.placeFormat();
    writeColumnValues(this.scratch.heap, format + SmallFormatLayout.byteLength, vectors);
    return this.write(format, 0, count, MAX_SMALL_TEXT_BYTES, version, version);
  }

  /** One rowset of the live rows of these neighbours, which are `count` in all. None may be longer than a block. */
  merge(entries: readonly RowsetEntry[], count: number, maxTextBytes = MAX_SMALL_TEXT_BYTES): RowsetEntry | undefined {
    const { scratch } = this;
    const { kernels } = scratch.heap;
    // The refs are written two at a time.
    const refs = scratch.allocate((count + 1) * REF_BYTES);
    for (let position = 0, next = refs; position < entries.length; position++) {
      const { rowset, rowCount, deletes, liveRows } = entries[position];
      const live = liveRows < rowCount ? scratch.allocate((rowCount + SELECTION_SPARE_ROWS) * 4) : 0;
      if (live) kernels.filterRows(0, 0, deletes, 0, rowCount, scratch.allocateBitmap(rowCount), live);
      kernels.makeRefs(rowset, 0, live, liveRows, next);
      next += liveRows * REF_BYTES;
    }
    const { lastVersion } = entries[entries.length - 1];
    return this.write(this.placeFormat(), refs, count, maxTextBytes, entries[0].firstVersion, lastVersion);
  }

  private placeFormat(): Pointer {
    const { format, scratch } = this;
    const address = scratch.allocate(format.byteLength);
    scratch.heap.u32.set(format, address >>> 2);
    return address;
  }

  private write(
    format: Pointer,
    refs: Pointer,
    count: number,
    maxTextBytes: number,
    firstVersion: number,
    lastVersion: number,
  ): RowsetEntry | undefined {
    const { schema, scratch } = this;
    const { heap } = scratch;
    // Beside its counters, a sort needs no more room than a vector does.
    const vectorCount = 2 * heap.get(format + SmallFormatLayout.columnCount) + 1;
    const room = scratch.allocate(vectorCount * (count + 1) * VECTOR_ROOM_BYTES + SORT_COUNTER_BYTES);
    const list = scratch.allocate(schema.indexes.length * 4);
    const rowset = heap.kernels.writeSmallRowset(format, refs, count, maxTextBytes, room, this.owner, list) >>> 0;
    if (!rowset) return undefined;
    const indexes: Pointer[] = [];
    for (let index = 0; index < schema.indexes.length; index++) indexes.push(heap.get(list + index * 4));
    return createEntry(heap, rowset, indexes, firstVersion, lastVersion);
  }
}
