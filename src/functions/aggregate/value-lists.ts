import { FlatteningLayout, StateKind, ValueListLayout } from '../../bindings/generated.js';
import { physicalOf, type SqlType, widthOf } from '../../types/sql-type.js';
import type { Steps } from '../../types/steps.js';
import type { Pointer } from '../../wasm/heap.js';
import type { FlatVector, Vector } from '../../wasm/vector.js';
import { withOwnBytes } from '../../wasm/vector-operations.js';
import type { Accumulator, Reading, Update } from './state.js';

/** Copying or comparing this much takes well under a millisecond. */
export const BYTES_PER_STEP = 2 ** 19;

/** An accumulator whose state is a list of blocks. Two such states merge by joining their lists. */
export function listing(update: Accumulator['update']): Accumulator {
  return { kind: StateKind.List, bytes: ValueListLayout.byteLength, countOffset: ValueListLayout.count, update };
}

/** The same values, with strings that live as long as the states. */
export function ownedByStates({ heap, scratch, owner, count }: Update, vector: Vector): FlatVector {
  return withOwnBytes(vector.flat(), count, (bytes) => heap.allocate(owner, bytes), scratch);
}

function elementWidthOf(type: SqlType): number {
  return Math.max(widthOf(type), 8);
}

export function appendElements(
  { heap, scratch, owner, groups, offset, count }: Update,
  { type, data, validity }: FlatVector,
  width: number = elementWidthOf(type),
): void {
  const source = [groups, offset, physicalOf(type), width, data] as const;
  const waiting = scratch.allocate(count * 4 + 4);
  const bytes = heap.kernels.appendToLists(...source, validity, count, waiting);
  if (bytes > 0) heap.kernels.growLists(...source, waiting, heap.allocate(owner, bytes));
}

export const VALUE_LIST: Accumulator = listing((update, values) =>
  appendElements(update, ownedByStates(update, values)),
);

/** Lends `use` a copy of all the groups' elements, one group after the other. */
export function* withElements(
  reading: Reading,
  use: (elements: Pointer, total: number) => Steps | undefined,
  width: number = elementWidthOf(reading.argument),
): Steps {
  const { kernels, scratch, states, stride, count } = reading;
  const total = kernels.countElements(states, stride, count);
  const elements = scratch.heap.allocate(scratch.owner, total * width);
  const job = scratch.allocateZeroed(FlatteningLayout.byteLength);
  while (!kernels.flattenLists(job, states, stride, count, elements, BYTES_PER_STEP)) yield;
  yield* use(elements, total) ?? [];
  scratch.heap.free(elements);
}
