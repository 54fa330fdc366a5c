import type { Heap } from '../wasm/heap.js';
import { foldName } from './schema.js';
import type { TableVersion } from './table-version.js';

/** A version of the whole database. It never changes, and what only it lists is freed when its last pin goes. */
export class Manifest {
  /** Whoever makes a manifest holds its first pin. */
  pins = 1;

  constructor(
    private readonly heap: Heap,
    readonly version: number,
    /** By folded name. */
    readonly tables: ReadonlyMap<string, TableVersion>,
  ) {
    for (const table of tables.values()) table.retain(heap);
  }

  findTable(name: string): TableVersion | undefined {
    return this.tables.get(foldName(name));
  }

  /** The next version, in which the name stands for this table, or for none. */
  withTable(name: string, table: TableVersion | undefined): Manifest {
    const tables = new Map(this.tables);
    if (table) tables.set(foldName(name), table);
    else tables.delete(foldName(name));
    return new Manifest(this.heap, this.version + 1, tables);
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
