// Copies, hashes and compares vectors of any type. Kernels go by the physical form, so nothing here names a type.

import { WHEN_EQUAL, WHEN_GREATER, WHEN_LESS } from '../bindings/generated.js';
import type { SqlType } from '../types/sql-type.js';
import { isString, physicalOf, widthOf } from '../types/sql-type.js';
import type { Heap, Pointer } from './heap.js';
import type { Scratch } from './scratch.js';
import { FlatVector } from './vector.js';

export type Comparison = '=' | '<>' | '<' | '<=' | '>' | '>=' | 'IS DISTINCT FROM' | 'IS NOT DISTINCT FROM';

const OUTCOMES: Readonly<Record<Comparison, number>> = {
  '=': WHEN_EQUAL,
  '<>': WHEN_LESS | WHEN_GREATER,
  '<': WHEN_LESS,
  '<=': WHEN_LESS | WHEN_EQUAL,
  '>': WHEN_GREATER,
  '>=': WHEN_GREATER | WHEN_EQUAL,
  'IS DISTINCT FROM': WHEN_LESS | WHEN_GREATER,
  'IS NOT DISTINCT FROM': WHEN_EQUAL,
};

/** Writes a BOOLEAN for each row to `out`. Only `IS [NOT] DISTINCT FROM` gives one that counts in a row with a NULL. */
export function compareVectors(
  operator: Comparison,
  left: FlatVector,
  right: FlatVector,
  count: number,
  out: Pointer,
  { kernels }: Heap,
): void {
  kernels.compareValues(physicalOf(left.type), OUTCOMES[operator], left.data, right.data, count, out);
  if ((left.validity || right.validity) && operator.startsWith('IS'))
    kernels.compareNulls(OUTCOMES[operator], left.validity, right.validity, count, out);
}

/** Writes a 32-bit hash of each row of the vectors to `hashes`. Equal values hash alike, however they are spelt. */
export function hashVectors(
  vectors: readonly FlatVector[],
  count: number,
  hashes: Pointer,
  { kernels }: Heap,
): Pointer {
  for (let index = 0; index < vectors.length; index++) {
    const { type, data, validity } = vectors[index];
    kernels.hashValues(physicalOf(type), data, validity, count, index && hashes, hashes);
  }
  return hashes;
}

/**
 * Completes a copy of `count` values. A long string lies outside its view, so its bytes are copied too, to room that
 * `allocate` gives, and the views at `values` are changed to point there. Returns how many bytes that took.
 */
export function adoptValues(
  type: SqlType,
  values: Pointer,
  count: number,
  allocate: (bytes: number) => Pointer,
  { kernels }: Heap,
): number {
  const bytes = isString(type) ? kernels.outOfLineBytes(values, count) : 0;
  if (bytes > 0) kernels.moveStrings(values, count, allocate(bytes));
  return bytes;
}

/** The same values in `scratch`, with the bytes of long strings in room that `allocate` gives. Others need no copy. */
export function withOwnBytes(
  vector: FlatVector,
  count: number,
  allocate: (bytes: number) => Pointer,
  scratch: Scratch,
): FlatVector {
  const { type, data, validity } = vector;
  if (!isString(type)) return vector;
  const views = scratch.allocate(count * widthOf(type));
  scratch.heap.copy(views, data, count * widthOf(type));
  adoptValues(type, views, count, allocate, scratch.heap);
  return new FlatVector(type, views, validity);
}

/** Copies row i of `source` to row `rows[i]` of `target`, which needs a validity bitmap if the source has one. */
export function scatterVector(
  source: FlatVector,
  rows: Pointer,
  count: number,
  target: FlatVector,
  { kernels }: Heap,
): void {
  kernels.scatterValues(widthOf(source.type), source.data, source.validity, rows, count, target.data, target.validity);
}

/** A validity bitmap that may be written to. A source of 0 gives one without NULLs. */
export function copyValidity(source: Pointer, count: number, scratch: Scratch): Pointer {
  const validity = scratch.allocateBitmap(count);
  scratch.heap.kernels.copyBits(source, 0, count, validity, 0);
  return validity;
}

/** Kernels are faster where they know that no row is NULL. */
export function withoutNeedlessValidity(vector: FlatVector, count: number, { kernels }: Heap): FlatVector {
  const { type, data, validity } = vector;
  return validity && kernels.countBits(validity, count) === count ? new FlatVector(type, data, 0) : vector;
}

/** Rows of a long vector from `first` on, which is a multiple of 64. */
export function sliceOf({ type, data, validity }: FlatVector, first: number): FlatVector {
  return new FlatVector(type, data + first * widthOf(type), validity && validity + first / 8);
}

export function isNullAt({ validity }: FlatVector, row: number, heap: Heap): boolean {
  return validity !== 0 && !(heap.u8[validity + (row >>> 3)] & (1 << (row & 7)));
}

/** A number that orders the first row's value as far as 64 bits can, or nothing if that is NULL. */
export function ordinalOfFirst(vector: FlatVector, heap: Heap): bigint | undefined {
  return isNullAt(vector, 0, heap) ? undefined : heap.kernels.ordinalAt(physicalOf(vector.type), vector.data, 0);
}
