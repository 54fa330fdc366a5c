// Makes JSON text, by the kernels of assembly/json/rewrite.ts.

import { JsonOutputLayout, MAX_NESTED_BYTES, type Rewriting } from '../bindings/generated.js';
import { MorselError } from '../types/errors.js';
import { JSON_TYPE, type SqlType, widthOf } from '../types/sql-type.js';
import type { Pointer } from './heap.js';
import type { UnpackedLists } from './lists.js';
import type { Scratch } from './scratch.js';
import { FlatVector } from './vector.js';

const MAX_OUTPUT_BYTES = 4 * MAX_NESTED_BYTES;
/** Room for punctuation, beside the text that goes in. */
const SPARE_BYTES = 16;

/** Calls a kernel that writes to a `JsonOutput`, and again with enough room if the guess was too low. */
export function withOutput<Result>(guess: number, scratch: Scratch, write: (output: Pointer) => Result): Result {
  const { heap } = scratch;
  const output = scratch.allocateZeroed(JsonOutputLayout.byteLength);
  const capacity = Math.min(guess, MAX_OUTPUT_BYTES);
  heap.set(output + JsonOutputLayout.bytes, scratch.allocate(capacity));
  heap.set(output + JsonOutputLayout.capacity, capacity);
  const result = write(output);
  const length = Number(heap.i64[(output + JsonOutputLayout.length) >>> 3]);
  if (length > MAX_OUTPUT_BYTES)
    throw new MorselError('LIMIT', `The JSON of one chunk can take at most ${MAX_OUTPUT_BYTES / 2 ** 30} GiB`);
  return length > capacity ? withOutput(length, scratch, write) : result;
}

function roomFor(texts: Pointer, count: number, scratch: Scratch): number {
  return scratch.heap.kernels.outOfLineBytes(texts, count) + count * SPARE_BYTES;
}

export function rewriteJson(
  rewriting: Rewriting,
  { data, validity }: FlatVector,
  count: number,
  scratch: Scratch,
  type: SqlType = JSON_TYPE,
): FlatVector {
  const out = scratch.allocateZeroed(count * widthOf(type));
  withOutput(roomFor(data, count, scratch), scratch, (output) =>
    scratch.heap.kernels.rewriteJson(rewriting, data, validity, count, output, out),
  );
  return new FlatVector(type, out, validity);
}

/** Makes an array of each list of JSON, or an object with `keys`, which are JSON strings. NULL becomes `null`. */
export function joinJson(
  { offsets, count, elementCount, elements }: UnpackedLists,
  keys: FlatVector | undefined,
  validity: Pointer,
  scratch: Scratch,
): FlatVector {
  const out = scratch.allocate(count * widthOf(JSON_TYPE));
  const keyBytes = keys ? roomFor(keys.data, elementCount, scratch) : 0;
  withOutput(roomFor(elements.data, elementCount, scratch) + keyBytes + 2 * count, scratch, (output) =>
    scratch.heap.kernels.joinJson(keys?.data ?? 0, elements.data, elements.validity, offsets, count, output, out),
  );
  return new FlatVector(JSON_TYPE, out, validity);
}
