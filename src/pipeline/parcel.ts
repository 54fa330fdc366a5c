// A parcel is a chunk that another thread can read: one block, which owns copies of the chunk's vectors.
// Lazy columns stay lazy, so a parcel of a scan's output holds little more than row refs.

import { REF_BYTES } from '../storage/row-ref.js';
import { type FetchCounters, LazyVector, StoredRows } from '../storage/stored-rows.js';
import type { SqlType } from '../types/sql-type.js';
import { widthOf } from '../types/sql-type.js';
import { Chunk } from '../wasm/chunk.js';
import type { Heap, Pointer } from '../wasm/heap.js';
import { bitmapBytes, type Scratch } from '../wasm/scratch.js';
import { FlatVector } from '../wasm/vector.js';
import { adoptValues } from '../wasm/vector-operations.js';
import { wordLayout } from '../wasm/word-layout.js';

/** In memory this is followed by a `ParcelColumn` for each column. */
export const Parcel = wordLayout('rowCount', 'morsel', 'bytes');
/** A lazy column has `refs`, `storedColumn` and `firstField`; any other has `data` and `validity`. */
const ParcelColumn = wordLayout('refs', 'storedColumn', 'firstField', 'data', 'validity');

function columnOf(parcel: Pointer, position: number): Pointer {
  return parcel + Parcel.byteLength + position * ParcelColumn.byteLength;
}

/** Says where the chunk's vectors are, for a chunk whose memory lasts and need not be copied. */
export function describeAsParcel(heap: Heap, owner: Pointer, { columns, rowCount }: Chunk): Pointer {
  const parcel = heap.allocateZeroed(owner, columnOf(0, columns.length));
  heap.set(parcel + Parcel.rowCount, rowCount);
  for (const [position, vector] of columns.entries()) {
    const column = columnOf(parcel, position);
    if (vector instanceof LazyVector) {
      heap.set(column + ParcelColumn.refs, vector.rows.refs);
      heap.set(column + ParcelColumn.storedColumn, vector.source.column);
      heap.set(column + ParcelColumn.firstField, vector.source.firstField ?? 0);
    } else {
      heap.set(column + ParcelColumn.data, vector.flat().data);
      heap.set(column + ParcelColumn.validity, vector.flat().validity);
    }
  }
  return parcel;
}

export function packParcel(heap: Heap, owner: Pointer, chunk: Chunk, morsel: number): Pointer {
  const { columns, rowCount } = chunk;
  const parcel = describeAsParcel(heap, owner, chunk);
  let bytes = 0;
  const allocate = (size: number): Pointer => {
    bytes += size;
    return heap.allocate(parcel, size);
  };
  /** Points the field at a copy of what it points at. */
  const copy = (field: Pointer, size: number): Pointer => {
    const target = allocate(size);
    heap.copy(target, heap.get(field), size);
    heap.set(field, target);
    return target;
  };
  const copiedRefs = new Map<Pointer, Pointer>();
  for (const [position, { type }] of columns.entries()) {
    const column = columnOf(parcel, position);
    const refs = heap.get(column + ParcelColumn.refs);
    if (refs) {
      const copied = copiedRefs.get(refs) ?? copy(column + ParcelColumn.refs, rowCount * REF_BYTES);
      copiedRefs.set(refs, copied);
      heap.set(column + ParcelColumn.refs, copied);
      continue;
    }
    const values = copy(column + ParcelColumn.data, rowCount * widthOf(type));
    adoptValues(type, values, rowCount, allocate, heap);
    if (heap.get(column + ParcelColumn.validity)) copy(column + ParcelColumn.validity, bitmapBytes(rowCount));
  }
  heap.set(parcel + Parcel.morsel, morsel);
  heap.set(parcel + Parcel.bytes, bytes);
  return parcel;
}

/** The chunk lasts until the parcel is freed. */
export function openParcel(
  parcel: Pointer,
  types: readonly SqlType[],
  scratch: Scratch,
  counters?: FetchCounters,
): Chunk {
  const { heap } = scratch;
  const rowCount = heap.get(parcel + Parcel.rowCount);
  const rowsByRefs = new Map<Pointer, StoredRows>();
  const columns = types.map((type, position) => {
    const column = columnOf(parcel, position);
    const refs = heap.get(column + ParcelColumn.refs);
    if (!refs)
      return new FlatVector(type, heap.get(column + ParcelColumn.data), heap.get(column + ParcelColumn.validity));
    const rows = rowsByRefs.get(refs) ?? StoredRows.fromRefs(refs, rowCount, scratch, counters);
    rowsByRefs.set(refs, rows);
    const firstField = heap.get(column + ParcelColumn.firstField) || undefined;
    return new LazyVector(rows, { column: heap.get(column + ParcelColumn.storedColumn), type, firstField });
  });
  return new Chunk(columns, rowCount);
}
