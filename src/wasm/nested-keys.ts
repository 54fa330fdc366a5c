// The bytes of a nested value do not sort as the value does, and they differ where its parts are equal but distinct, as
// 0.0 and -0.0 are. Its sort key is a BLOB that has neither fault. A NULL part equals another, and comes after all values.

import { KEY_FIELD_STRIDE, WIDE_KEY_SPARE_BYTES, WideKeyLayout } from '../bindings/generated.js';
import { BLOB, BOOLEAN, hasDistinctEquals, isNested, isStruct, physicalOf, widthOf } from '../types/sql-type.js';
import type { Pointer } from './heap.js';
import { type UnpackedLists, unpackLists } from './lists.js';
import type { Scratch } from './scratch.js';
import { unpackStructs } from './structs.js';
import { FlatVector } from './vector.js';
import { hashVectors } from './vector-operations.js';

/** An unsealed wide key for each row of the parts, in the direction of the `KeyField`, and the room that they take. */
export function wideKeysOf(
  parts: readonly FlatVector[],
  partCount: number,
  field: Pointer,
  scratch: Scratch,
): { readonly keys: Pointer; readonly bytes: number } {
  const { kernels } = scratch.heap;
  const columns = parts.map((part) => sortKeysOf(part, partCount, scratch));
  const keys = scratch.allocateZeroed(partCount * WideKeyLayout.byteLength);
  let bytes = partCount + WIDE_KEY_SPARE_BYTES;
  for (const { type, data } of columns) bytes += kernels.measureWideKeys(physicalOf(type), data, partCount, keys);
  kernels.placeWideKeys(keys, partCount, scratch.allocate(bytes));
  for (const { type, data, validity } of columns)
    kernels.appendWideKeys(field, physicalOf(type), data, validity, partCount, keys);
  return { keys, bytes };
}

/**
 * Makes a wide key of each row of the parts, and joins the keys of each list. Without offsets, each row is its own
 * list.
 */
export function joinedKeys(
  parts: readonly FlatVector[],
  partCount: number,
  offsets: Pointer,
  count: number,
  scratch: Scratch,
): Pointer {
  const { keys, bytes } = wideKeysOf(parts, partCount, scratch.allocateZeroed(KEY_FIELD_STRIDE), scratch);
  const views = scratch.allocate(count * widthOf(BLOB));
  scratch.heap.kernels.joinWideKeys(keys, offsets, count, scratch.allocate(bytes), views);
  return views;
}

/** Turns nested values into BLOBs whose bytes sort as the values do. Other values are their own sort keys. */
export function sortKeysOf(values: FlatVector, count: number, scratch: Scratch): FlatVector {
  if (!isNested(values.type)) return values;
  const lists = isStruct(values.type) ? undefined : unpackLists(values, count, scratch);
  const keys = lists
    ? joinedKeys([lists.elements], lists.elementCount, lists.offsets, count, scratch)
    : joinedKeys(unpackStructs(values, count, scratch), count, 0, count, scratch);
  return new FlatVector(BLOB, keys, values.validity);
}

/** Gives keys whose bytes are equal just where the values are, so that kernels can hash and compare them. */
export function equalityKeysOf(values: FlatVector, count: number, scratch: Scratch): FlatVector {
  return hasDistinctEquals(values.type) ? sortKeysOf(values, count, scratch) : values;
}

/**
 * `firsts` has for each element the first of its value in its list, and `isFirst` whether that is itself. `repeated` is
 * one that is not, or -1.
 */
export function firstElementsOf(
  { offsets, count, elementCount, elements }: UnpackedLists,
  scratch: Scratch,
): { readonly firsts: Pointer; readonly isFirst: FlatVector; readonly repeated: number } {
  const { heap } = scratch;
  const keys = equalityKeysOf(elements, elementCount, scratch);
  const hashes = hashVectors([keys], elementCount, scratch.allocate(elementCount * 4), heap);
  const slots = scratch.allocateZeroed(elementCount * 16);
  const [firsts, out] = [scratch.allocate(elementCount * 4), scratch.allocate(elementCount * 4)];
  const { type, data, validity } = keys;
  const repeated = heap.kernels.markFirstElements(
    physicalOf(type),
    data,
    validity,
    hashes,
    offsets,
    count,
    slots,
    firsts,
    out,
  );
  return { firsts, isFirst: new FlatVector(BOOLEAN, out, 0), repeated };
}
