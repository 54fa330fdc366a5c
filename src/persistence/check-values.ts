// What the kernels take for granted of the values of each type.

import { OrdinalRangeLayout } from '../bindings/generated.js';
import { rangeOf } from '../expr/exact-type.js';
import { type OrdinalInterval, readOrdinalRange } from '../storage/column-facts.js';
import { MICROSECONDS_PER_DAY } from '../types/interval.js';
import {
  type EnumType,
  familyOf,
  isJson,
  isNested,
  isString,
  isStruct,
  isText,
  isUhugeint,
  type ListType,
  physicalOf,
  type SqlType,
  type StructType,
} from '../types/sql-type.js';
import { unpackLists } from '../wasm/lists.js';
import { bitmapBytes, type Scratch } from '../wasm/scratch.js';
import { slotsOf, unpackStructs } from '../wasm/structs.js';
import type { FlatVector } from '../wasm/vector.js';

/** Gives nothing where the kernels can take any bits. */
function boundsOf(type: SqlType): readonly [bigint, bigint] | undefined {
  switch (familyOf(type)) {
    case 'boolean':
      return [0n, 1n];
    case 'enum':
      return [0n, BigInt((type as EnumType).labels.length - 1)];
    case 'time':
      return [0n, MICROSECONDS_PER_DAY];
    case 'integer':
    case 'decimal':
      return isUhugeint(type) ? undefined : rangeOf(type);
    case 'null':
    case 'floating':
    case 'text':
    case 'json':
    case 'bytes':
    case 'bits':
    case 'date':
    case 'zonedTime':
    case 'timestamp':
    case 'rescaledTimestamp':
    case 'interval':
    case 'uuid':
    case 'list':
    case 'map':
    case 'struct':
      return undefined;
  }
}

/** Whether the type has values with these ordinals. */
export function isInRange(type: SqlType, { low, high }: OrdinalInterval): boolean {
  const [least, greatest] = boundsOf(type) ?? [low, high];
  return low > high || (low >= least && high <= greatest);
}

/** The range of a segment's own numbers is in its shape, and so only that of a nested value's parts is left. */
function arePartsValues(parts: FlatVector, count: number, scratch: Scratch, isAscii: boolean): boolean {
  const { type, data, validity } = parts;
  if (isString(type)) return areValues(parts, count, scratch, isAscii);
  const { heap } = scratch;
  const range = scratch.allocate(OrdinalRangeLayout.byteLength);
  heap.kernels.clearRange(range);
  heap.kernels.measureValues(range, physicalOf(type), data, validity, count);
  return isInRange(type, readOrdinalRange(heap, range));
}

function areStructs(structs: FlatVector, count: number, scratch: Scratch, isAscii: boolean): boolean {
  const { kernels } = scratch.heap;
  const { data, validity } = structs;
  const { fields } = structs.type as StructType;
  const slots = slotsOf(structs.type as StructType);
  return (
    !!kernels.areStructsWhole(slots[fields.length], data, validity, count) &&
    fields.every(({ type }, field) => !isString(type) || kernels.areFieldsSound(field, slots[field], data, count)) &&
    unpackStructs(structs, count, scratch).every((field) => arePartsValues(field, count, scratch, isAscii))
  );
}

function areLists(lists: FlatVector, count: number, scratch: Scratch, isAscii: boolean): boolean {
  const { element, size = 0 } = lists.type as ListType;
  if (!scratch.heap.kernels.areListsSound(physicalOf(element), size, lists.data, lists.validity, count)) return false;
  const { elements, elementCount } = unpackLists(lists, count, scratch);
  return arePartsValues(elements, elementCount, scratch, isAscii);
}

export function areValues(values: FlatVector, count: number, scratch: Scratch, isAscii: boolean): boolean {
  const { kernels } = scratch.heap;
  const { type, data, validity } = values;
  if (!isString(type)) return true;
  if (validity && !kernels.areNullsEmpty(data, validity, count)) return false;
  if (isNested(type)) return (isStruct(type) ? areStructs : areLists)(values, count, scratch, isAscii);
  if (!isText(type)) return true;
  if (!isAscii && !kernels.areTextsSound(data, count)) return false;
  if (!isJson(type)) return true;
  const stack = scratch.allocate(bitmapBytes(kernels.stringBytes(data, validity, count) + 1));
  return kernels.checkJson(data, validity, false, count, stack) < 0;
}
