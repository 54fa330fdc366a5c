import type { Heap } from '../wasm/heap.js';
import { liveRowsIn, releaseEntry, retainEntry, type Tablet } from './rowset.js';
import type { TableSchema } from './schema.js';

/** One table at one version. It never changes, and holds a reference to its blocks while any manifest lists it. */
export class TableVersion {
  /** Deleted rows are not counted. */
  readonly rowCount: number = 0;
  private holders = 0;

  constructor(
    readonly schema: TableSchema,
    readonly tablets: readonly Tablet[],
  ) {
    for (const tablet of tablets) this.rowCount += liveRowsIn(tablet);
  }

  retain(heap: Heap): void {
    if (this.holders++ > 0) return;
    for (const tablet of this.tablets) for (const entry of tablet) retainEntry(heap, entry);
  }

  release(heap: Heap): void {
    if (--this.holders > 0) return;
    for (const tablet of this.tablets) for (const entry of tablet) releaseEntry(heap, entry);
  }
}
