// A parcel is a chunk that another thread can read: one block, which owns copies of the chunk's vectors.
// Lazy columns stay lazy, so a parcel of a scan's output holds little more than row refs.

import type { SqlType } from '../types/sql-type.js';
import { Chunk } from '../wasm/chunk.js';
import type { Heap, Pointer } from '../wasm/heap.js';
import { widthOf } from '../wasm/physical.js';
import { bitmapBytes, type Scratch } from '../wasm/scratch.js';
import { type FetchCounters, LazyVector, REF_BYTES, StoredRows } from '../wasm/stored-rows.js';
import { FlatVector } from '../wasm/vector.js';
import { wordLayout } from '../wasm/word-layout.js';

/** Followed by a `ParcelColumn` for each column. */
export const Parcel = wordLayout('rowCount', 'morsel', 'bytes');
/** A lazy column has `refs` and `storedColumn`; any other has `data` and `validity`. */
const ParcelColumn = wordLayout('refs', 'storedColumn', 'data', 'validity');

function columnOf(parcel: Pointer, position: number): Pointer {
  return parcel + Parcel.byteLength + position * ParcelColumn.byteLength;
}

export function packParcel(heap: Heap, owner: Pointer, { columns, rowCount }: Chunk, morsel: number): Pointer {
  const parcel = heap.allocateZeroed(owner, columnOf(0, columns.length));
  let bytes = 0;
  const allocate = (size: number): Pointer => {
    bytes += size;
    return heap.allocate(parcel, size);
  };
  const copy = (source: Pointer, size: number): Pointer => {
    const target = allocate(size);
    heap.copy(target, source, size);
    return target;
  };
  const copiedRefs = new Map<StoredRows, Pointer>();
  for (const [position, vector] of columns.entries()) {
    const column = columnOf(parcel, position);
    if (vector instanceof LazyVector) {
      const refs = copiedRefs.get(vector.rows) ?? copy(vector.rows.refs, rowCount * REF_BYTES);
      copiedRefs.set(vector.rows, refs);
      heap.set(column + ParcelColumn.refs, refs);
      heap.set(column + ParcelColumn.storedColumn, vector.source.column);
      continue;
    }
    const { type, data, validity } = vector.flat();
    const values = copy(data, rowCount * widthOf(type));
    if (type.name === 'VARCHAR')
      heap.kernels.moveStrings(values, rowCount, allocate(heap.kernels.outOfLineBytes(values, rowCount)));
    heap.set(column + ParcelColumn.data, values);
    heap.set(column + ParcelColumn.validity, validity && copy(validity, bitmapBytes(rowCount)));
  }
  heap.set(parcel + Parcel.rowCount, rowCount);
  heap.set(parcel + Parcel.morsel, morsel);
  heap.set(parcel + Parcel.bytes, bytes);
  return parcel;
}

/** The chunk lasts until the parcel is freed. */
export function openParcel(
  parcel: Pointer,
  types: readonly SqlType[],
  scratch: Scratch,
  counters: FetchCounters,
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
    return new LazyVector(rows, { column: heap.get(column + ParcelColumn.storedColumn), type });
  });
  return new Chunk(columns, rowCount);
}
