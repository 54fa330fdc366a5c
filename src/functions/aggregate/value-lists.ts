import { FlatteningLayout, StateKind, ValueListLayout } from '../../bindings/generated.js';
import { physicalOf, widthOf } from '../../types/sql-type.js';
import type { Steps } from '../../types/steps.js';
import type { Pointer } from '../../wasm/heap.js';
import type { Vector } from '../../wasm/vector.js';
import { withOwnBytes } from '../../wasm/vector-operations.js';
import type { Accumulator, Reading, Update } from './state.js';

/** Copying or comparing this much takes well under a millisecond. */
export const BYTES_PER_STEP = 2 ** 19;

export const VALUE_LIST: Accumulator = {
  kind: StateKind.List,
  bytes: ValueListLayout.byteLength,
  countOffset: ValueListLayout.count,
  update(update: Update, vector: Vector): void {
    const { heap, scratch, owner, groups, offset, count } = update;
    const {
      type,
      data: values,
      validity,
    } = withOwnBytes(vector.flat(), count, (bytes) => heap.allocate(owner, bytes), scratch);
    const physical = physicalOf(type);
    const waiting = scratch.allocate(count * 4 + 4);
    const bytes = heap.kernels.appendToLists(groups, offset, physical, values, validity, count, waiting);
    if (bytes > 0) heap.kernels.growLists(groups, offset, physical, values, waiting, heap.allocate(owner, bytes));
  },
};

/** Lends `use` a copy of all the groups' elements, one group after the other. */
export function* withElements(reading: Reading, use: (elements: Pointer, total: number) => Steps): Steps {
  const { kernels, scratch, argument, states, stride, count } = reading;
  const total = kernels.countElements(states, stride, count);
  const elements = scratch.heap.allocate(scratch.owner, total * Math.max(widthOf(argument), 8));
  const job = scratch.allocateZeroed(FlatteningLayout.byteLength);
  while (!kernels.flattenLists(job, states, stride, count, elements, BYTES_PER_STEP)) yield;
  yield* use(elements, total);
  scratch.heap.free(elements);
}
