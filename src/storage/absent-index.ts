// No file holds an index run. It is made from its columns when a statement needs it, and can be evicted like them.

import { IndexRunLayout } from '../bindings/generated.js';
import type { SqlType } from '../types/sql-type.js';
import type { Steps } from '../types/steps.js';
import type { Heap, Pointer } from '../wasm/heap.js';
import { IndexWriter } from './index-writer.js';
import { rowsetOf } from './segment-image.js';
import { RUN_ROWS } from './sort-keys.js';
import { layOutColumns } from './struct-columns.js';

/** What a run is made from. */
export interface IndexSource {
  readonly types: readonly SqlType[];
  readonly segments: readonly Pointer[];
  readonly rowCount: number;
  readonly isPrimary: boolean;
}

export function allocateAbsentIndex(heap: Heap, owner: Pointer): Pointer {
  return heap.allocateZeroed(owner, IndexRunLayout.byteLength);
}

export function isIndexAbsent(heap: Heap, index: Pointer): boolean {
  return heap.get(index + IndexRunLayout.count) === 0;
}

/** No thread may be reading it. */
export function evictIndex(heap: Heap, index: Pointer): void {
  heap.kernels.freeOwned(index);
  heap.kernels.clearBytes(index, IndexRunLayout.byteLength);
}

/** The segments must be in memory. Calls `onDisorder`, which must throw, if the rows are not in the order of a primary key. */
export function* rebuildIndex(heap: Heap, index: Pointer, source: IndexSource, onDisorder: () => never): Steps {
  const { types, segments, rowCount, isPrimary } = source;
  const rowset = rowsetOf(heap, index, segments, rowCount);
  const writer = new IndexWriter(heap, index, rowset, layOutColumns(types));
  function* checkOrder(run: Pointer): Steps {
    for (let first = 0; first < rowCount; first += RUN_ROWS, yield)
      if (!heap.kernels.areKeysRising(run, first, Math.min(RUN_ROWS, rowCount - first))) onDisorder();
  }
  const run = yield* isPrimary ? writer.writePrimary(checkOrder) : writer.writeSecondary();
  heap.free(rowset);
  // Versions of the table know the run by its first address.
  heap.copy(index, run, IndexRunLayout.byteLength);
}
