import type { writeColumn } from 'hyparquet-writer/src/column.js';
import { formatText } from '../../expr/text-conversion.js';
import type { SqlType } from '../../types/sql-type.js';
import { traitsOf } from '../../types/sql-type.js';
import type { ParquetForm } from '../../types/type-traits.js';
import type { Scratch } from '../../wasm/scratch.js';
import { readValue } from '../../wasm/values.js';
import type { FlatVector } from '../../wasm/vector.js';
import { isNullAt } from '../../wasm/vector-operations.js';

/** The writer has a version of hyparquet of its own, and so of these types. */
export type SchemaElement = Parameters<typeof writeColumn>[0]['column']['element'];
export type ColumnChunk = ReturnType<typeof writeColumn>['chunk'];

type Element = Omit<SchemaElement, 'name'>;

/** How a column is declared, and its values as hyparquet-writer takes them. */
export interface WrittenColumn {
  readonly element: Element;
  /** `undefined` for a value that this form cannot hold. */
  valuesOf(vector: FlatVector, count: number, scratch: Scratch): unknown[];
}

/** Views of one copy, since bytes need no decoding and no encoding. */
function bytesOf(vector: FlatVector, count: number, scratch: Scratch): (Uint8Array | null)[] {
  const { heap } = scratch;
  const byteLength = heap.kernels.packedStringBytes(vector.data, vector.validity, count);
  const packed = scratch.allocate(byteLength + 16);
  const offsets = scratch.allocateZeroed((count + 1) * 4);
  heap.kernels.packStrings(vector.data, vector.validity, count, packed, offsets + 4, 0);
  const bytes = heap.u8.slice(packed, packed + byteLength);
  return Array.from({ length: count }, (_, row) =>
    isNullAt(vector, row, heap) ? null : bytes.subarray(heap.get(offsets + row * 4), heap.get(offsets + row * 4 + 4)),
  );
}

function valuesBy(encode: ParquetForm['encode']): WrittenColumn['valuesOf'] {
  if (encode === 'bytes') return bytesOf;
  if (encode === 'text') return (vector, count, scratch) => bytesOf(formatText(vector, count, scratch), count, scratch);
  return (vector, count, { heap }) =>
    Array.from({ length: count }, (_, row) => {
      const value = readValue(heap, vector, row);
      return value === null || encode === 'value' ? value : encode(value as never);
    });
}

/** The forms that a type can take in a file, the best first. The last holds every value. */
export function formsOf(type: SqlType): WrittenColumn[] {
  return traitsOf(type)
    .parquet(type)
    .map(({ element, encode }) => ({ element: element as Element, valuesOf: valuesBy(encode) }));
}
