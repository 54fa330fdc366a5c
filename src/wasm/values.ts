import { INLINE_STRING_BYTES, Physical, StringViewLayout } from '../bindings/generated.js';
import { checkValueLength } from '../types/limits.js';
import type { SqlType } from '../types/sql-type.js';
import { isText, physicalOf, widthOf } from '../types/sql-type.js';
import { blobOfBytes, bytesOfBlob, type Value } from '../types/value.js';
import type { Heap, Pointer } from './heap.js';
import { bitmapBytes, type Scratch } from './scratch.js';
import { ConstantVector, FlatVector, type Vector } from './vector.js';
import { isNullAt } from './vector-operations.js';

const encoder = new TextEncoder();
const decoder = new TextDecoder('utf-8', { ignoreBOM: true });

export function writeBytes(scratch: Scratch, view: Pointer, bytes: Uint8Array): void {
  const pointer = scratch.allocate(bytes.length);
  scratch.heap.u8.set(bytes, pointer);
  scratch.heap.kernels.makeString(view, pointer, bytes.length);
}

function writeValue(scratch: Scratch, type: SqlType, address: Pointer, value: NonNullable<Value>): void {
  const { heap } = scratch;
  if (typeof value === 'string') {
    writeBytes(scratch, address, isText(type) ? encoder.encode(value) : bytesOfBlob(value));
  } else if (typeof value === 'bigint') {
    heap.i64[address >>> 3] = value;
    if (widthOf(type) === 16) heap.i64[(address >>> 3) + 1] = value >> 64n;
  } else if (physicalOf(type) === Physical.F64) {
    heap.f64[address >>> 3] = value;
  } else {
    heap.i32[address >>> 2] = value;
  }
}

/** For constants, parameters and `VALUES`. */
export function vectorOf(scratch: Scratch, type: SqlType, values: readonly Value[]): FlatVector {
  const width = widthOf(type);
  const hasNulls = values.includes(null);
  const data = hasNulls ? scratch.allocateZeroed(values.length * width) : scratch.allocate(values.length * width);
  const validity = hasNulls ? scratch.allocateZeroed(bitmapBytes(values.length)) : 0;
  for (let row = 0; row < values.length; row++) {
    const value = values[row];
    if (value === null) continue;
    writeValue(scratch, type, data + row * width, value);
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

/** For single values, such as the one that an error names. */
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
      return (heap.i64[(address >>> 3) + 1] << 64n) | BigInt.asUintN(64, heap.i64[address >>> 3]);
    case Physical.F64:
      return heap.f64[address >>> 3];
    case Physical.String:
      return isText(vector.type) ? decoder.decode(readBytes(heap, address)) : blobOfBytes(readBytes(heap, address));
  }
}
