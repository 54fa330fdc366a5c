// What the aggregates that give lists share. Their states list records, each with the same fields.

import { SummaryRoomLayout as Room } from '../../bindings/generated.js';
import { BIGINT, type SqlType, widthOf } from '../../types/sql-type.js';
import type { Steps } from '../../types/steps.js';
import type { Pointer } from '../../wasm/heap.js';
import { type ListOffsets, offsetsOfLengths, packLists, type UnpackedLists } from '../../wasm/lists.js';
import { FlatVector } from '../../wasm/vector.js';
import type { Reading, Update } from './state.js';
import { withElements } from './value-lists.js';

/** The records of some groups, one group after the other. */
export interface GroupRecords extends ListOffsets {
  readonly address: Pointer;
  field(offset: number, type: SqlType): FlatVector;
}

/** Makes each group's result from its records, which have `stride` bytes. */
export function readRecords(
  reading: Reading,
  stride: number,
  listsOf: (records: GroupRecords) => UnpackedLists,
): Steps {
  const { kernels, scratch, call, counts, count, out } = reading;
  const offsets = offsetsOfLengths(new FlatVector(BIGINT, counts, 0), count, scratch);
  function* read(address: Pointer, total: number): Steps {
    const field = (offset: number, type: SqlType): FlatVector => {
      const data = scratch.allocate(total * widthOf(type));
      kernels.copyFields(widthOf(type), address + offset, stride, total, data, widthOf(type));
      return new FlatVector(type, data, 0);
    };
    const lists = listsOf({ ...offsets, address, field });
    yield;
    kernels.copyBytes(out, packLists(call.type, lists, 0, scratch).data, count * widthOf(call.type));
  }
  return withElements(reading, read, stride);
}

/** Runs a kernel of assembly/nested/summaries.ts through all the rows, and gives it more room whenever it stops. */
export function summarize(
  { heap, scratch, owner, count }: Update,
  run: (room: Pointer, first: number) => number,
): void {
  const room = scratch.allocateZeroed(Room.byteLength);
  for (let row = run(room, 0), given = 0; row < count; row = run(room, row)) {
    // A quarter more each time leaves little unused at the end of the chunk.
    const bytes = Math.max(heap.f64[(room + Room.wanted) >>> 3], given >>> 2);
    heap.set(room + Room.next, heap.allocate(owner, bytes));
    heap.set(room + Room.bytes, bytes);
    given += bytes;
  }
}
