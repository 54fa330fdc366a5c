import { StringViewLayout } from '../../bindings/generated.js';
import { VARCHAR } from '../../types/sql-type.js';
import type { Scratch } from '../../wasm/scratch.js';
import { FlatVector } from '../../wasm/vector.js';

/** A file that puts a space after each separator writes a missing number as a space. */
export function withSpacesAsNull(
  { data, validity }: FlatVector,
  count: number,
  scratch: Scratch,
  isEmptyNull: boolean,
): FlatVector {
  const filled = scratch.allocateZeroed(Math.ceil(count / 8));
  scratch.heap.kernels.markFilled(data, validity, count, isEmptyNull, filled);
  return new FlatVector(VARCHAR, data, filled);
}

export function withoutThousands(text: FlatVector, count: number, scratch: Scratch, separator?: string): FlatVector {
  if (!separator) return text;
  const { kernels } = scratch.heap;
  const views = scratch.allocate(count * StringViewLayout.byteLength);
  const bytes = scratch.allocate(kernels.stringBytes(text.data, 0, count));
  kernels.dropThousands(text.data, count, separator.charCodeAt(0), views, bytes);
  return new FlatVector(VARCHAR, views, text.validity);
}
