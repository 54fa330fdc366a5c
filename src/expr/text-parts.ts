import { PartSplitterLayout, StringViewLayout, TextShape } from '../bindings/generated.js';
import { isMap, isStruct, type ListType, type NestedType, VARCHAR } from '../types/sql-type.js';
import { allocateOffsets, checkElementCount, packLists } from '../wasm/lists.js';
import { bitmapBytes, type Scratch } from '../wasm/scratch.js';
import { packStructs } from '../wasm/structs.js';
import { vectorOf } from '../wasm/values.js';
import { FlatVector } from '../wasm/vector.js';
import { copyValidity, withoutNeedlessValidity } from '../wasm/vector-operations.js';
import type { Converted } from './conversion.js';

/** Takes texts apart into values of `type`, all of whose parts must be VARCHAR. */
export function splitTexts(
  text: FlatVector,
  count: number,
  type: NestedType,
  scratch: Scratch,
  orNull: boolean,
): Converted {
  const { heap } = scratch;
  const { kernels } = heap;
  const names = isStruct(type) ? type.fields.map(({ name }) => name) : undefined;
  const partCount = names?.length ?? (isMap(type) ? 2 : 1);
  // Each part's validity starts on a word of its own.
  const stride = bitmapBytes(names ? count : checkElementCount(kernels.countItems(text.data, count))) * 8;
  const parts = scratch.allocateZeroed(partCount * stride * StringViewLayout.byteLength);
  const partValidity = scratch.allocateZeroed((partCount * stride) / 8);
  const byteCount = kernels.stringBytes(text.data, 0, count);
  const splitter = scratch.allocateZeroed(PartSplitterLayout.byteLength);
  heap.set(
    splitter + PartSplitterLayout.shape,
    names ? TextShape.Struct : isMap(type) ? TextShape.Map : TextShape.List,
  );
  heap.set(splitter + PartSplitterLayout.names, vectorOf(scratch, VARCHAR, names ?? []).data);
  heap.set(splitter + PartSplitterLayout.fieldCount, names?.length ?? 0);
  heap.set(splitter + PartSplitterLayout.parts, parts);
  heap.set(splitter + PartSplitterLayout.partValidity, partValidity);
  heap.set(splitter + PartSplitterLayout.stride, stride);
  heap.set(splitter + PartSplitterLayout.bytes, scratch.allocate(byteCount));
  heap.set(splitter + PartSplitterLayout.closers, scratch.allocate(byteCount));
  heap.set(splitter + PartSplitterLayout.part, scratch.allocate(StringViewLayout.byteLength));
  const validity = orNull ? copyValidity(text.validity, count, scratch) : text.validity;
  const offsets = allocateOffsets(count, scratch);
  const failedRow = kernels.splitParts(splitter, text.data, validity, count, orNull, offsets);
  if (failedRow >= 0) return { vector: text, failedRow };
  const elementCount = names ? count : heap.get(offsets + count * 4);
  const vectors = Array.from({ length: partCount }, (_, part) => {
    const data = parts + part * stride * StringViewLayout.byteLength;
    return withoutNeedlessValidity(
      new FlatVector(VARCHAR, data, partValidity + (part * stride) / 8),
      elementCount,
      heap,
    );
  });
  if (names) return { vector: packStructs(type, vectors, validity, count, scratch), failedRow };
  const elements = isMap(type)
    ? packStructs((type as ListType).element, vectors, 0, elementCount, scratch)
    : vectors[0];
  return { vector: packLists(type, { offsets, count, elementCount, elements }, validity, scratch), failedRow };
}
