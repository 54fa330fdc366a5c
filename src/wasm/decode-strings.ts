import type { Scratch } from './scratch.js';
import { readValue } from './values.js';
import type { FlatVector } from './vector.js';

/** One kept string keeps alive all that was decoded with it, and beyond this a call for each string costs nothing. */
const MAX_JOINT_BYTES = 2 ** 22;

const decoder = new TextDecoder('utf-8', { ignoreBOM: true });
/** Browsers refuse to decode shared memory, so the bytes pass through here. */
let unshared = new Uint8Array(0);

/** The first `count` strings of each vector in turn, from one call of the decoder. A NULL row holds anything. */
export function decodeStrings(vectors: readonly FlatVector[], count: number, scratch: Scratch): unknown[] {
  const { heap } = scratch;
  const { kernels } = heap;
  let byteLength = 0;
  for (const { data, validity } of vectors) byteLength += kernels.packedStringBytes(data, validity, count);
  if (byteLength > MAX_JOINT_BYTES) {
    return vectors.flatMap((vector) => Array.from({ length: count }, (_, row) => readValue(heap, vector, row)));
  }

  const total = vectors.length * count;
  const bytes = scratch.allocate(byteLength + 16);
  const ends = scratch.allocate(total * 4);
  for (let index = 0, offset = 0; index < vectors.length; index++) {
    const vectorEnds = ends + index * count * 4;
    kernels.packStrings(vectors[index].data, vectors[index].validity, count, bytes + offset, vectorEnds, offset);
    offset = heap.get(vectorEnds + (count - 1) * 4);
  }
  if (unshared.length < byteLength) unshared = new Uint8Array(Math.min(byteLength * 2, MAX_JOINT_BYTES));
  unshared.set(heap.u8.subarray(bytes, bytes + byteLength));
  const text = decoder.decode(unshared.subarray(0, byteLength));
  if (text.length !== byteLength) kernels.recountAsUtf16(bytes, ends, total);

  const { u32 } = heap;
  const strings = new Array<string>(total);
  for (let index = 0, start = 0; index < total; index++) {
    const end = u32[(ends >>> 2) + index];
    strings[index] = text.slice(start, end);
    start = end;
  }
  return strings;
}
