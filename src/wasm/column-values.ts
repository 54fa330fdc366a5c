import { ColumnValuesLayout } from '../bindings/generated.js';
import { physicalOf } from '../types/sql-type.js';
import type { Heap, Pointer } from './heap.js';
import type { FlatVector } from './vector.js';

/** Writes a `ColumnValues` for each vector, one after another. A missing vector has no data. */
export function writeColumnValues(heap: Heap, address: Pointer, vectors: readonly (FlatVector | undefined)[]): void {
  for (let position = 0; position < vectors.length; position++) {
    const vector = vectors[position];
    const record = address + position * ColumnValuesLayout.byteLength;
    heap.set(record + ColumnValuesLayout.physical, vector ? physicalOf(vector.type) : 0);
    heap.set(record + ColumnValuesLayout.data, vector ? vector.data : 0);
    heap.set(record + ColumnValuesLayout.validity, vector ? vector.validity : 0);
  }
}
