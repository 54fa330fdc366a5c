import type { Heap } from '../wasm/heap.js';
import type { Definition } from './definition.js';
import { INFORMATION_SCHEMA, MAIN_SCHEMA, TEMP_SCHEMA } from './names.js';
import { PersistentMap } from './persistent-map.js';
import { foldName } from './schema.js';
import type { TableVersion } from './table-version.js';
import type { View } from './view.js';

/** Edits, applied in order. Each binds a name to an entry, or removes the name if it has no entry. */
type Edits<Entry> = readonly (readonly [name: string, entry?: Entry])[];

export interface CatalogEdit {
  readonly tables?: Edits<TableVersion>;
  readonly views?: Edits<View>;
  readonly schemas?: Edits<string>;
  /** Definitions are named by their `definitionKey`. */
  readonly definitions?: Edits<Definition>;
}

const BUILT_IN_SCHEMAS = [MAIN_SCHEMA, TEMP_SCHEMA, INFORMATION_SCHEMA].reduce(
  (schemas, name) => schemas.with(name, name),
  new PersistentMap<string>(),
);

function edited<Entry>(entries: PersistentMap<Entry>, edits: Edits<Entry> = []): PersistentMap<Entry> {
  return edits.reduce((changed, [name, entry]) => changed.with(foldName(name), entry), entries);
}

/** A version of the whole database. It never changes, and what only it lists is freed when its last pin goes. */
export class Manifest {
  /** Whoever makes a manifest holds its first pin. */
  pins = 1;

  constructor(
    private readonly heap: Heap,
    readonly version: number,
    /** The keys are the tables' ids. */
    readonly tables: PersistentMap<TableVersion> = new PersistentMap(),
    /** The keys are full names, with their case folded. */
    readonly tableIds: PersistentMap<number> = new PersistentMap(),
    /** The keys are full names, with their case folded. No name is both a table's and a view's. */
    readonly views: PersistentMap<View> = new PersistentMap(),
    /** This maps a schema's name with its case folded to the name as it was declared. */
    readonly schemas: PersistentMap<string> = BUILT_IN_SCHEMAS,
    /** The keys are made by `definitionKey`, and have their case folded. */
    readonly definitions: PersistentMap<Definition> = new PersistentMap(),
    /** The ids of the tables that have foreign keys. The map is another whenever those keys are. */
    readonly referringTables: PersistentMap<number> = new PersistentMap(),
  ) {
    tables.retain((table) => table.retain(heap));
    definitions.retain((definition) => definition.kind === 'sequence' && definition.counter.retain());
  }

  findTable(name: string): TableVersion | undefined {
    const id = this.tableIds.get(name) ?? this.tableIds.get(foldName(name));
    return id === undefined ? undefined : this.tableWithId(id);
  }

  tableWithId(id: number): TableVersion | undefined {
    return this.tables.get(String(id));
  }

  findView(name: string): View | undefined {
    return this.views.get(foldName(name));
  }

  findDefinition(key: string): Definition | undefined {
    return this.definitions.get(foldName(key));
  }

  findSchema(name: string): string | undefined {
    return this.schemas.get(foldName(name));
  }

  hasName(name: string): boolean {
    return this.tableIds.has(foldName(name)) || this.views.has(foldName(name));
  }

  /** The next version. */
  with({ tables: edits = [], views, schemas, definitions }: CatalogEdit): Manifest {
    let { tables, tableIds, referringTables } = this;
    for (const [name, table] of edits) {
      const [oldId, id] = [tableIds.get(foldName(name)), table?.schema.id];
      const keys = table?.schema.foreignKeys;
      if (keys !== tables.get(String(oldId))?.schema.foreignKeys)
        referringTables = referringTables.with(String(oldId), undefined).with(String(id), keys && id);
      if (oldId !== id) tableIds = tableIds.with(foldName(name), id);
      if (oldId !== id && oldId !== undefined) tables = tables.with(String(oldId), undefined);
      if (table) tables = tables.with(String(id), table);
    }
    return new Manifest(
      this.heap,
      this.version + 1,
      tables,
      tableIds,
      edited(this.views, views),
      edited(this.schemas, schemas),
      edited(this.definitions, definitions),
      referringTables,
    );
  }

  /** The next version, in which a table has other rows and the same schema. */
  withRows(table: TableVersion): Manifest {
    const { heap, version, tables, tableIds, views, schemas, definitions, referringTables } = this;
    const next = tables.with(String(table.schema.id), table);
    return new Manifest(heap, version + 1, next, tableIds, views, schemas, definitions, referringTables);
  }

  pin(): Manifest {
    this.pins++;
    return this;
  }

  unpin(): void {
    if (--this.pins > 0 || this.heap.isRetired) return;
    this.tables.release((table) => table.release(this.heap));
    this.definitions.release((definition) => definition.kind === 'sequence' && definition.counter.release(this.heap));
  }
}
