import { checkKeys } from '../../expr/nested-conversion.js';
import { arrayOf, fieldPosition, listOf, MAX_ARRAY_SIZE, mapOf, structOf, tupleOf } from '../../types/nested-type.js';
import { hasFieldNames, isMap, isStruct, partTypesOf, type SqlType } from '../../types/sql-type.js';
import type { Pointer } from '../../wasm/heap.js';
import { allocateOffsets, checkElementCount, offsetsOfLengths, packLists } from '../../wasm/lists.js';
import { Selection } from '../../wasm/selection.js';
import { packStructs } from '../../wasm/structs.js';
import { FlatVector } from '../../wasm/vector.js';
import { columnNames } from '../text/column-names.js';
import { type ArrowType, TypeId, typeOfField } from './arrow-shapes.js';
import { type DataSlice, OUTSIDE } from './data-slice.js';
import type { Decoder } from './decoder.js';

/** The width of the offsets of each kind of list. */
const OFFSET_BYTES: Record<number, number | undefined> = {
  [TypeId.List]: 4,
  [TypeId.Map]: 4,
  [TypeId.ListView]: 4,
  [TypeId.LargeList]: 8,
  [TypeId.LargeListView]: 8,
};

/** A list view has lengths for its values, and its lists may overlap and come in any order. */
function decodeLists(slice: DataSlice, type: SqlType, width: number, isView: boolean): Pointer {
  const { data, first, count, validity, scratch, heap } = slice;
  const offsetCount = isView ? count : count + 1;
  const copied = slice.copyBytes(data.valueOffsets, first * width, (first + offsetCount) * width);
  const starts = slice.resize(copied, width, true, 8, offsetCount);
  const ends = isView ? slice.resize(slice.copyValues(width), width, true, 8) : starts + 8;
  const [lengths, span] = [scratch.allocate(count * 8), scratch.allocate(8)];
  const limit = Math.min(data.children?.[0]?.length ?? 0, 2 ** 32 - 1);
  slice.check(heap.kernels.measureSpans(starts, ends, isView, validity, count, limit, lengths, span), OUTSIDE);
  const low = heap.get(span);
  const offsets = offsetsOfLengths(new FlatVector(type, lengths, 0), count, scratch);
  let elements = slice.readPart(0, low, checkElementCount(heap.get(span + 4) - low));
  const sources = new Selection(scratch.allocate(offsets.elementCount * 4), offsets.elementCount, scratch);
  if (heap.kernels.fillSources(starts, offsets.offsets, count, low, sources.indices))
    elements = elements.select(sources).flat();
  const lists = { ...offsets, elements };
  if (isMap(type)) checkKeys(lists, scratch);
  return packLists(type, lists, validity, scratch).data;
}

function decodeArrays(slice: DataSlice, type: SqlType, size: number): Pointer {
  const { first, count, validity, scratch, heap } = slice;
  const elementCount = checkElementCount(count * size);
  const offsets = allocateOffsets(count, scratch);
  heap.kernels.fillSteps(0, size, count + 1, offsets);
  const elements = slice.readPart(0, first * size, elementCount);
  return packLists(type, { offsets, count, elementCount, elements }, validity, scratch).data;
}

function structDecoder(names: readonly string[], parts: readonly Decoder[]): Decoder {
  const type =
    names.length > 0 && !names.some(Boolean)
      ? tupleOf(parts.map((part) => part.type))
      : structOf(columnNames(names).map((name, position) => ({ name, type: parts[position].type })));
  function decode(slice: DataSlice): Pointer {
    const { first, count, validity, scratch } = slice;
    const fields = parts.map((_, position) => slice.readPart(position, first, count));
    return packStructs(type, fields, validity, count, scratch).data;
  }
  return { type, parts, decode };
}

/** Gives nothing for a type that has no parts, or has one that is not supported. */
export function nestedDecoderOf(
  { typeId, children, listSize = 0 }: ArrowType,
  target: SqlType | undefined,
  partDecoderOf: (type: ArrowType, target?: SqlType) => Decoder | undefined,
): Decoder | undefined {
  const fields = children ?? [];
  const targets = target ? partTypesOf(target) : [];
  const parts = fields.flatMap((field, position) => {
    const at = target && hasFieldNames(target) ? fieldPosition(target, field.name ?? '') : position;
    return partDecoderOf(typeOfField(field), targets[at]) ?? [];
  });
  if (parts.length < fields.length) return undefined;
  if (typeId === TypeId.Struct)
    return structDecoder(
      fields.map(({ name }) => name ?? ''),
      parts,
    );
  if (parts.length !== 1) return undefined;
  const element = parts[0].type;
  if (typeId === TypeId.FixedSizeList && listSize >= 0) {
    const type = listSize > 0 && listSize <= MAX_ARRAY_SIZE ? arrayOf(element, listSize) : listOf(element);
    return { type, parts, decode: (slice) => decodeArrays(slice, type, listSize) };
  }
  const width = OFFSET_BYTES[typeId];
  const entry = isStruct(element) ? partTypesOf(element) : [];
  if (!width || (typeId === TypeId.Map && entry.length !== 2)) return undefined;
  const type = typeId === TypeId.Map ? mapOf(entry[0], entry[1]) : listOf(element);
  return { type, parts, decode: (slice) => decodeLists(slice, type, width, typeId >= TypeId.ListView) };
}
