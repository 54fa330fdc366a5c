// A ref names a stored row by its rowset and its number there. Chunks carry refs until a value is asked for.

import { RowRefLayout } from '../bindings/generated.js';
import type { Heap, Pointer } from '../wasm/heap.js';

export const REF_BYTES: number = RowRefLayout.byteLength;

export interface RowRef {
  /** The rowset's address, or 0 for a row of NULLs. */
  readonly rowset: Pointer;
  readonly row: number;
}

export function readRef(heap: Heap, refs: Pointer, index: number): RowRef {
  const ref = refs + index * REF_BYTES;
  return { rowset: heap.get(ref + RowRefLayout.rowset), row: heap.get(ref + RowRefLayout.row) };
}

export function writeRef(heap: Heap, refs: Pointer, index: number, { rowset, row }: RowRef): void {
  const ref = refs + index * REF_BYTES;
  heap.set(ref + RowRefLayout.rowset, rowset);
  heap.set(ref + RowRefLayout.row, row);
}
