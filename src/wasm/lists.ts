// Lists, arrays and maps are packed into strings, as assembly/nested/lists.ts lays them out. To work on their elements,
// unpack them into one vector, use any kernel on that, and pack the result.

import { LOOSE_BYTES, MAX_NESTED_BYTES } from '../bindings/generated.js';
import { MorselError } from '../types/errors.js';
import type { ListType, SqlType } from '../types/sql-type.js';
import { BIGINT, physicalOf, widthOf } from '../types/sql-type.js';
import type { Pointer } from './heap.js';
import { bitmapBytes, type Scratch } from './scratch.js';
import { Selection } from './selection.js';
import { FlatVector } from './vector.js';
import { copyValidity, scatterVector, withoutNeedlessValidity } from './vector-operations.js';

/**
 * The most elements of all the lists in one vector. More could not lie in memory, and would overflow the kernels'
 * addresses.
 */
const MAX_ELEMENTS = 2 ** 27;

/** How elements are divided among lists. List i has those from `offsets[i]` to before `offsets[i + 1]`. */
export interface ListOffsets {
  /** `count + 1` numbers of 32 bits, from 0 to `elementCount`. */
  readonly offsets: Pointer;
  readonly count: number;
  readonly elementCount: number;
}

export interface UnpackedLists extends ListOffsets {
  readonly elements: FlatVector;
}

export function nestedValueTooLong(): MorselError {
  return new MorselError('LIMIT', `A list or a struct can take at most ${MAX_NESTED_BYTES / 2 ** 20} MiB`);
}

export function checkElementCount(count: number): number {
  if (count > MAX_ELEMENTS)
    throw new MorselError('LIMIT', `The lists of one chunk can have at most ${MAX_ELEMENTS} elements`);
  return count;
}

export function allocateOffsets(count: number, scratch: Scratch): Pointer {
  return scratch.allocate((count + 1) * 4);
}

/** The offsets for lists of these BIGINT lengths. A NULL or negative length gives no elements. */
export function offsetsOfLengths({ data, validity }: FlatVector, count: number, scratch: Scratch): ListOffsets {
  const offsets = allocateOffsets(count, scratch);
  const elementCount = checkElementCount(scratch.heap.kernels.lengthsToOffsets(data, validity, count, offsets));
  return { offsets, count, elementCount };
}

export function lengthsOf(lists: FlatVector, count: number, scratch: Scratch): FlatVector {
  const lengths = scratch.allocate(count * 8);
  scratch.heap.kernels.measureLists(lists.data, count, lengths);
  return new FlatVector(BIGINT, lengths, lists.validity);
}

/** A NULL list has no elements. */
export function unpackLists(lists: FlatVector, count: number, scratch: Scratch): UnpackedLists {
  const { element } = lists.type as ListType;
  const { offsets, elementCount } = offsetsOfLengths(lengthsOf(lists, count, scratch), count, scratch);
  const data = scratch.allocate(elementCount * widthOf(element) + LOOSE_BYTES);
  const validity = copyValidity(0, elementCount, scratch);
  const hasNulls = scratch.heap.kernels.unpackLists(physicalOf(element), lists.data, offsets, count, data, validity);
  return { offsets, count, elementCount, elements: new FlatVector(element, data, hasNulls ? validity : 0) };
}

export function packLists(
  type: SqlType,
  { offsets, count, elements }: UnpackedLists,
  validity: Pointer,
  scratch: Scratch,
): FlatVector {
  const { kernels } = scratch.heap;
  const source = [physicalOf(elements.type), elements.data, elements.validity, offsets, count] as const;
  const bytes = kernels.packedListBytes(...source);
  if (bytes < 0) throw nestedValueTooLong();
  const views = scratch.allocate(count * widthOf(type));
  kernels.packLists(...source, scratch.allocate(bytes), views);
  return new FlatVector(type, views, validity);
}

/** Makes a list of each row, with an element from each vector. */
export function listsOfRows(
  element: SqlType,
  vectors: readonly FlatVector[],
  count: number,
  scratch: Scratch,
): UnpackedLists {
  const { heap } = scratch;
  const elementCount = checkElementCount(count * vectors.length);
  const hasNulls = vectors.some(({ validity }) => validity !== 0);
  const validity = hasNulls ? scratch.allocateZeroed(bitmapBytes(elementCount)) : 0;
  const elements = new FlatVector(element, scratch.allocate(elementCount * widthOf(element)), validity);
  const offsets = allocateOffsets(count, scratch);
  for (const [position, vector] of vectors.entries()) {
    heap.kernels.fillSteps(position, vectors.length, count, offsets);
    scatterVector(vector, offsets, count, elements, heap);
  }
  heap.kernels.fillSteps(0, vectors.length, count + 1, offsets);
  return { offsets, count, elementCount, elements };
}

/** Joins the elements, which are lists, of each list. */
export function flattenLists(
  { offsets, count, elementCount, elements }: UnpackedLists,
  scratch: Scratch,
): UnpackedLists {
  const inner = unpackLists(elements, elementCount, scratch);
  return { ...inner, count, offsets: new Selection(offsets, count + 1, scratch).pick(inner.offsets, 4) };
}

/** Picks for each element the row of its list. */
export function parentsOf({ offsets, count, elementCount }: ListOffsets, scratch: Scratch): Selection {
  const rows = scratch.allocate(elementCount * 4 + LOOSE_BYTES);
  scratch.heap.kernels.fillParents(offsets, count, rows);
  return new Selection(rows, elementCount, scratch);
}

/** A BIGINT for each element: its position in its list, counted from `first`. */
export function positionsOf(
  { offsets, count, elementCount }: ListOffsets,
  first: number,
  scratch: Scratch,
): FlatVector {
  const positions = scratch.allocate(elementCount * 8);
  scratch.heap.kernels.fillPositions(offsets, count, first, positions);
  return new FlatVector(BIGINT, positions, 0);
}

/** Makes new lists through a kernel of assembly/nested/elements.ts that chooses each element at most once. */
export function chooseElements(
  { count, elementCount, elements }: UnpackedLists,
  choose: (chosenOffsets: Pointer, chosen: Pointer) => number,
  scratch: Scratch,
): UnpackedLists {
  const offsets = allocateOffsets(count, scratch);
  const indices = scratch.allocate(elementCount * 4);
  const chosen = new Selection(indices, choose(offsets, indices), scratch);
  return { offsets, count, elementCount: chosen.count, elements: elements.select(chosen).flat() };
}

/** Keeps the elements whose BOOLEAN is true. */
export function keepElements(lists: UnpackedLists, tests: FlatVector, scratch: Scratch): UnpackedLists {
  const keep = (chosenOffsets: Pointer, chosen: Pointer): number =>
    scratch.heap.kernels.keepElements(lists.offsets, lists.count, tests.data, tests.validity, chosenOffsets, chosen);
  return chooseElements(lists, keep, scratch);
}

/** The element of each list at a BIGINT position, from 1 or from -1 at the end. It is NULL where there is none. */
export function elementsAt(lists: FlatVector, positions: FlatVector, count: number, scratch: Scratch): FlatVector {
  const { element } = lists.type as ListType;
  const { kernels } = scratch.heap;
  const data = scratch.allocateZeroed(count * widthOf(element));
  const validity = copyValidity(lists.validity, count, scratch);
  if (positions.validity) kernels.andBits(validity, positions.validity, count, validity);
  kernels.takeElements(physicalOf(element), lists.data, positions.data, count, data, validity);
  return withoutNeedlessValidity(new FlatVector(element, data, validity), count, scratch.heap);
}
