// Structs are packed into strings, as assembly/nested/structs.ts lays them out.

import { STRING_SLOT_BYTES } from '../bindings/generated.js';
import type { SqlType, StructType } from '../types/sql-type.js';
import { isString, physicalOf, widthOf } from '../types/sql-type.js';
import type { Pointer } from './heap.js';
import { nestedValueTooLong } from './lists.js';
import type { Scratch } from './scratch.js';
import { FlatVector } from './vector.js';
import { copyValidity, withoutNeedlessValidity } from './vector-operations.js';

const knownSlots = new WeakMap<SqlType, number[]>();

/** Where the slot of each field starts, and then where the last ends. */
export function slotsOf(type: StructType): number[] {
  let slots = knownSlots.get(type);
  if (!slots) {
    let end = Math.ceil(type.fields.length / 8);
    slots = [end];
    for (const field of type.fields) {
      end += isString(field.type) ? STRING_SLOT_BYTES : widthOf(field.type);
      slots.push(end);
    }
    knownSlots.set(type, slots);
  }
  return slots;
}

export function packStructs(
  type: SqlType,
  fields: readonly FlatVector[],
  validity: Pointer,
  count: number,
  scratch: Scratch,
): FlatVector {
  const { kernels } = scratch.heap;
  const slots = slotsOf(type as StructType);
  const fixedBytes = slots[fields.length];
  const structs = scratch.allocateZeroed(count * widthOf(type));
  let bytes = count * fixedBytes;
  for (const field of fields) {
    const added = isString(field.type) ? kernels.measureFields(field.data, field.validity, count, structs) : 0;
    if (added < 0) throw nestedValueTooLong();
    bytes += added;
  }
  kernels.placeStructs(structs, count, fixedBytes, scratch.allocate(bytes));
  for (const [position, field] of fields.entries())
    kernels.putFields(physicalOf(field.type), position, slots[position], field.data, field.validity, count, structs);
  kernels.sealStructs(structs, count);
  return new FlatVector(type, structs, validity);
}

/** The field of a NULL struct is NULL. */
export function fieldAt(structs: FlatVector, position: number, count: number, scratch: Scratch): FlatVector {
  const struct = structs.type as StructType;
  const { type } = struct.fields[position];
  const data = scratch.allocateZeroed(count * widthOf(type));
  const validity = copyValidity(structs.validity, count, scratch);
  const slot = slotsOf(struct)[position];
  scratch.heap.kernels.takeFields(physicalOf(type), position, slot, structs.data, count, data, validity);
  return withoutNeedlessValidity(new FlatVector(type, data, validity), count, scratch.heap);
}

export function unpackStructs(structs: FlatVector, count: number, scratch: Scratch): FlatVector[] {
  return (structs.type as StructType).fields.map((_, position) => fieldAt(structs, position, count, scratch));
}
