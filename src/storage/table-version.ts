import type { Heap, Pointer } from '../wasm/heap.js';
import type { Tablet } from './rowset.js';
import type { TableSchema } from './schema.js';

/** One table at one version. It never changes, and holds a reference to its blocks while any manifest lists it. */
export class TableVersion {
  readonly rowCount: number = 0;
  private manifestCount = 0;

  constructor(
    readonly schema: TableSchema,
    readonly tablets: readonly Tablet[],
  ) {
    for (const tablet of tablets) for (const { rowCount } of tablet) this.rowCount += rowCount;
  }

  retain(heap: Heap): void {
    if (this.manifestCount++ === 0) this.forEachBlock(heap.kernels.retain);
  }

  release(heap: Heap): void {
    if (--this.manifestCount === 0) this.forEachBlock(heap.kernels.release);
  }

  private forEachBlock(visit: (block: Pointer) => void): void {
    for (const tablet of this.tablets) {
      for (const { rowset, indexes } of tablet) {
        visit(rowset);
        for (const index of indexes) visit(index);
      }
    }
  }
}
