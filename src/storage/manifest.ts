import type { Heap } from '../wasm/heap.js';
import { INFORMATION_SCHEMA, MAIN_SCHEMA } from './names.js';
import { foldName } from './schema.js';
import type { TableVersion } from './table-version.js';
import type { View } from './view.js';

/** In turn, each name will stand for its entry, or for none. */
type Edits<Entry> = readonly (readonly [name: string, entry?: Entry])[];

export interface CatalogEdit {
  readonly tables?: Edits<TableVersion>;
  readonly views?: Edits<View>;
  readonly schemas?: Edits<string>;
}

const BUILT_IN_SCHEMAS = new Map([MAIN_SCHEMA, INFORMATION_SCHEMA].map((name) => [name, name]));

function edited<Entry>(entries: ReadonlyMap<string, Entry>, edits?: Edits<Entry>): ReadonlyMap<string, Entry> {
  if (!edits) return entries;
  const changed = new Map(entries);
  for (const [name, entry] of edits) {
    if (entry) changed.set(foldName(name), entry);
    else changed.delete(foldName(name));
  }
  return changed;
}

/** A version of the whole database. It never changes, and what only it lists is freed when its last pin goes. */
export class Manifest {
  /** Whoever makes a manifest holds its first pin. */
  pins = 1;

  constructor(
    private readonly heap: Heap,
    readonly version: number,
    /** By folded full name. */
    readonly tables: ReadonlyMap<string, TableVersion>,
    /** No name is both a table's and a view's. */
    readonly views: ReadonlyMap<string, View> = new Map(),
    /** Their names as they were declared, by folded name. */
    readonly schemas: ReadonlyMap<string, string> = BUILT_IN_SCHEMAS,
  ) {
    for (const table of tables.values()) table.retain(heap);
  }

  findTable(name: string): TableVersion | undefined {
    return this.tables.get(name) ?? this.tables.get(foldName(name));
  }

  findView(name: string): View | undefined {
    return this.views.get(foldName(name));
  }

  findSchema(name: string): string | undefined {
    return this.schemas.get(foldName(name));
  }

  hasName(name: string): boolean {
    return this.tables.has(foldName(name)) || this.views.has(foldName(name));
  }

  /** The next version. */
  with({ tables, views, schemas }: CatalogEdit): Manifest {
    return new Manifest(
      this.heap,
      this.version + 1,
      edited(this.tables, tables),
      edited(this.views, views),
      edited(this.schemas, schemas),
    );
  }

  withTable(name: string, table: TableVersion): Manifest {
    return this.with({ tables: [[name, table]] });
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
