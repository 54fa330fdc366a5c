import type { Heap } from '../wasm/heap.js';
import { foldName } from './schema.js';
import type { TableVersion } from './table-version.js';
import type { View } from './view.js';

function withEntry<Entry>(entries: ReadonlyMap<string, Entry>, name: string, entry?: Entry): Map<string, Entry> {
  const changed = new Map(entries);
  if (entry) changed.set(foldName(name), entry);
  else changed.delete(foldName(name));
  return changed;
}

/** A version of the whole database. It never changes, and what only it lists is freed when its last pin goes. */
export class Manifest {
  /** Whoever makes a manifest holds its first pin. */
  pins = 1;

  constructor(
    private readonly heap: Heap,
    readonly version: number,
    /** By folded name. */
    readonly tables: ReadonlyMap<string, TableVersion>,
    /** No name is both a table's and a view's. */
    readonly views: ReadonlyMap<string, View> = new Map(),
  ) {
    for (const table of tables.values()) table.retain(heap);
  }

  findTable(name: string): TableVersion | undefined {
    return this.tables.get(foldName(name));
  }

  findView(name: string): View | undefined {
    return this.views.get(foldName(name));
  }

  hasName(name: string): boolean {
    return this.tables.has(foldName(name)) || this.views.has(foldName(name));
  }

  /** The next version, in which the name stands for this table, or for none. */
  withTable(name: string, table: TableVersion | undefined): Manifest {
    return new Manifest(this.heap, this.version + 1, withEntry(this.tables, name, table), this.views);
  }

  withView(name: string, view: View | undefined): Manifest {
    return new Manifest(this.heap, this.version + 1, this.tables, withEntry(this.views, name, view));
  }

  pin(): Manifest {
    this.pins++;
    return this;
  }

  unpin(): void {
    if (--this.pins > 0 || this.heap.isRetired) return;
    for (const table of this.tables.values()) table.release(this.heap);
  }
}
