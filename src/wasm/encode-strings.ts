import { StringViewLayout } from '../bindings/generated.js';
import { VARCHAR } from '../types/sql-type.js';
import type { Pointer } from './heap.js';
import type { Scratch } from './scratch.js';
import { vectorOf } from './values.js';

/**
 * Beyond this length a call of the encoder for each string costs nothing in comparison, and the joined string could
 * grow too long.
 */
const MAX_JOINT_UNITS = 2 ** 22;

const encoder = new TextEncoder();

/** Views of well-formed strings, from one call of the encoder. */
export function encodeStrings(strings: readonly string[], scratch: Scratch): Pointer {
  const { heap } = scratch;
  const count = strings.length;
  const offsets = scratch.allocateZeroed((count + 1) * 8);
  let units = 0;
  for (let row = 0; row < count; row++) {
    units += strings[row].length;
    heap.set(offsets + (row + 1) * 8, units);
  }
  if (units > MAX_JOINT_UNITS) return vectorOf(scratch, VARCHAR, strings).data;

  const encoded = encoder.encode(strings.join(''));
  const bytes = scratch.allocate(encoded.length);
  heap.u8.set(encoded, bytes);
  if (encoded.length !== units) heap.kernels.recountAsUtf8(bytes, offsets, count);
  const views = scratch.allocate(count * StringViewLayout.byteLength);
  heap.kernels.unpackStrings(offsets, 0, count, bytes, views);
  return views;
}
