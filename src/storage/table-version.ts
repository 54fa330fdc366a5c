import type { Heap } from '../wasm/heap.js';
import { entriesOf, liveRowsIn, type RowsetEntry, releaseEntry, retainEntry, type Tablet } from './rowset.js';
import type { TableSchema } from './schema.js';

/** One table at one version. It never changes, and holds a reference to its blocks while any manifest lists it. */
export class TableVersion {
  /** Deleted rows are not counted. */
  readonly rowCount: number;
  private readonly entries: readonly RowsetEntry[];
  private holders = 0;

  constructor(
    readonly schema: TableSchema,
    readonly tablets: readonly Tablet[],
  ) {
    this.entries = entriesOf(tablets);
    this.rowCount = liveRowsIn(this.entries);
  }

  retain(heap: Heap): void {
    if (this.holders++ > 0) return;
    for (let entry = 0; entry < this.entries.length; entry++) retainEntry(heap, this.entries[entry]);
  }

  release(heap: Heap): void {
    if (--this.holders > 0) return;
    for (let entry = 0; entry < this.entries.length; entry++) releaseEntry(heap, this.entries[entry]);
  }
}
