import { INLINE_STRING_BYTES, Physical, StringViewLayout } from '../bindings/generated.js';
import { checkValueLength } from '../types/limits.js';
import type { SqlType } from '../types/sql-type.js';
import {
  BIGINT,
  isNested,
  isStruct,
  isText,
  isUhugeint,
  type NestedType,
  physicalOf,
  widthOf,
} from '../types/sql-type.js';
import { TOP_BIT } from '../types/uhugeint.js';
import { blobOfBytes, bytesOfBlob, type Scalar, type Value } from '../types/value.js';
import type { Heap, Pointer } from './heap.js';
import { offsetsOfLengths, packLists, unpackLists } from './lists.js';
import { bitmapBytes, Scratch } from './scratch.js';
import { packStructs, unpackStructs } from './structs.js';
import { ConstantVector, FlatVector, type Vector } from './vector.js';
import { isNullAt } from './vector-operations.js';

const encoder = new TextEncoder();
const decoder = new TextDecoder('utf-8', { ignoreBOM: true });

export function writeBytes(scratch: Scratch, view: Pointer, bytes: Uint8Array): void {
  const pointer = scratch.allocate(bytes.length);
  scratch.heap.u8.set(bytes, pointer);
  scratch.heap.kernels.makeString(view, pointer, bytes.length);
}

function biasOf(type: SqlType): bigint {
  return isUhugeint(type) ? TOP_BIT : 0n;
}

function writeValue(scratch: Scratch, type: SqlType, address: Pointer, value: Scalar): void {
  const { heap } = scratch;
  if (typeof value === 'string') {
    writeBytes(scratch, address, isText(type) ? encoder.encode(value) : bytesOfBlob(value));
  } else if (typeof value === 'bigint') {
    heap.i64[address >>> 3] = value;
    if (widthOf(type) === 16) heap.i64[(address >>> 3) + 1] = (value - biasOf(type)) >> 64n;
  } else if (physicalOf(type) === Physical.F64) {
    heap.f64[address >>> 3] = value;
  } else {
    heap.i32[address >>> 2] = value;
  }
}

function nestedVectorOf(scratch: Scratch, type: NestedType, values: readonly (readonly Value[] | null)[]): FlatVector {
  const count = values.length;
  const lengths = vectorOf(
    scratch,
    BIGINT,
    values.map((parts) => parts && BigInt(parts.length)),
  );
  if (isStruct(type)) {
    const fields = type.fields.map((field, position) =>
      vectorOf(
        scratch,
        field.type,
        values.map((parts) => parts?.[position] ?? null),
      ),
    );
    return packStructs(type, fields, lengths.validity, count, scratch);
  }
  const offsets = offsetsOfLengths(lengths, count, scratch);
  const elements = vectorOf(
    scratch,
    type.element,
    values.flatMap((parts) => parts ?? []),
  );
  return packLists(type, { ...offsets, elements }, lengths.validity, scratch);
}

/** Makes a vector of JavaScript values, for constants, parameters and `VALUES`. */
export function vectorOf(scratch: Scratch, type: SqlType, values: readonly Value[]): FlatVector {
  if (isNested(type)) return nestedVectorOf(scratch, type, values as readonly (readonly Value[] | null)[]);
  const width = widthOf(type);
  const hasNulls = values.includes(null);
  const data = hasNulls ? scratch.allocateZeroed(values.length * width) : scratch.allocate(values.length * width);
  const validity = hasNulls ? scratch.allocateZeroed(bitmapBytes(values.length)) : 0;
  for (let row = 0; row < values.length; row++) {
    const value = values[row];
    if (value === null) continue;
    writeValue(scratch, type, data + row * width, value as Scalar);
    if (validity) scratch.heap.u8[validity + (row >>> 3)] |= 1 << (row & 7);
  }
  return new FlatVector(type, data, validity);
}

export function nullVector(scratch: Scratch, type: SqlType, count: number): Vector {
  return new ConstantVector(vectorOf(scratch, type, [null]), count, scratch);
}

/** A copy, which a browser can decode even where memory is shared. */
export function readBytes(heap: Heap, view: Pointer): Uint8Array {
  const length = heap.get(view + StringViewLayout.length);
  checkValueLength(length);
  const isInline = length <= INLINE_STRING_BYTES;
  const bytes = isInline ? view + StringViewLayout.prefix : heap.get(view + StringViewLayout.pointer);
  return heap.u8.slice(bytes, bytes + length);
}

/** Gives a value for each row, and null for a NULL. */
export type VectorReader<Item> = (vector: FlatVector, count: number) => Item[];

/** The parts of each nested value in an array, as `read` gives them. */
export function readParts<Item>(
  vector: FlatVector,
  count: number,
  read: VectorReader<Item>,
  scratch: Scratch,
): (Item[] | null)[] {
  const { heap } = scratch;
  const eachRow = (partsOf: (row: number) => Item[]): (Item[] | null)[] =>
    Array.from({ length: count }, (_, row) => (isNullAt(vector, row, heap) ? null : partsOf(row)));
  if (isStruct(vector.type)) {
    const fields = unpackStructs(vector, count, scratch).map((field) => read(field, count));
    return eachRow((row) => fields.map((values) => values[row]));
  }
  const { offsets, elements, elementCount } = unpackLists(vector, count, scratch);
  const items = read(elements, elementCount);
  return eachRow((row) => items.slice(heap.get(offsets + row * 4), heap.get(offsets + row * 4 + 4)));
}

export function readValues(vector: FlatVector, count: number, scratch: Scratch): Value[] {
  if (isNested(vector.type))
    return readParts(vector, count, (part, partCount) => readValues(part, partCount, scratch), scratch);
  return Array.from({ length: count }, (_, row) => readValue(scratch.heap, vector, row));
}

function readNested(heap: Heap, type: NestedType, view: Pointer): Value {
  const scratch = new Scratch(heap, 0);
  try {
    return readValues(new FlatVector(type, view, 0), 1, scratch)[0];
  } finally {
    scratch.release();
  }
}

/** Reads a single value, such as the one that an error names. */
export function readValue(heap: Heap, vector: FlatVector, row: number): Value {
  if (isNullAt(vector, row, heap)) return null;
  const address = vector.data + row * widthOf(vector.type);
  switch (physicalOf(vector.type)) {
    case Physical.I32:
      return heap.i32[address >>> 2];
    case Physical.I64:
      return heap.i64[address >>> 3];
    case Physical.I128:
    case Physical.Interval:
      return (
        ((heap.i64[(address >>> 3) + 1] << 64n) | BigInt.asUintN(64, heap.i64[address >>> 3])) + biasOf(vector.type)
      );
    case Physical.F64:
      return heap.f64[address >>> 3];
    case Physical.String:
      if (isNested(vector.type)) return readNested(heap, vector.type, address);
      return isText(vector.type) ? decoder.decode(readBytes(heap, address)) : blobOfBytes(readBytes(heap, address));
  }
}
