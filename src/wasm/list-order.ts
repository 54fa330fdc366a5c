import { Edge, KEY_FIELD_STRIDE, KeyFieldLayout, SORT_COUNTER_BYTES } from '../bindings/generated.js';
import { physicalOf, widthOf } from '../types/sql-type.js';
import type { Pointer } from './heap.js';
import type { UnpackedLists } from './lists.js';
import { wideKeysOf } from './nested-keys.js';
import type { Scratch } from './scratch.js';
import { Selection } from './selection.js';
import type { FlatVector } from './vector.js';

export interface ElementOrder {
  readonly descending?: boolean;
  readonly nullsFirst?: boolean;
}

function wideKeys(values: FlatVector, count: number, order: ElementOrder, scratch: Scratch): Pointer {
  const field = scratch.allocateZeroed(KEY_FIELD_STRIDE);
  scratch.heap.u8[field + KeyFieldLayout.descending] = Number(order.descending ?? false);
  scratch.heap.u8[field + KeyFieldLayout.nullsFirst] = Number(order.nullsFirst ?? false);
  const { keys } = wideKeysOf([values], count, field, scratch);
  scratch.heap.kernels.sealWideKeys(keys, count, Edge.BeforeValue);
  return keys;
}

/** Picks the elements of each list in sorted order. Elements that tie keep their order. */
export function orderOfElements(
  { offsets, count, elementCount, elements }: UnpackedLists,
  order: ElementOrder,
  scratch: Scratch,
): Selection {
  const { kernels } = scratch.heap;
  const { type, data, validity } = elements;
  const isWide = validity !== 0 || widthOf(type) === 16;
  const keys = isWide ? wideKeys(elements, elementCount, order, scratch) : scratch.allocate(elementCount * 8);
  if (!isWide) kernels.fillOrdinals(physicalOf(type), data, elementCount, order.descending ?? false, keys);
  const indices = scratch.allocate(elementCount * 4);
  const spare = scratch.allocate(elementCount * (isWide ? 20 : 12) + SORT_COUNTER_BYTES);
  kernels.sortLists(isWide, keys, offsets, count, indices, spare);
  return new Selection(indices, elementCount, scratch);
}

/** The lists, each sorted by `keys`, which has a value for every element. */
export function sortedByKeys(
  lists: UnpackedLists,
  keys: FlatVector,
  order: ElementOrder,
  scratch: Scratch,
): UnpackedLists {
  const sorted = orderOfElements({ ...lists, elements: keys }, order, scratch);
  return { ...lists, elements: lists.elements.select(sorted).flat() };
}
