import { deletedWordsOf } from '../storage/delete-words.js';
import { Manifest } from '../storage/manifest.js';
import { isTemporary } from '../storage/names.js';
import type { PersistentMap } from '../storage/persistent-map.js';
import type { RowsetEntry, Tablet } from '../storage/rowset.js';
import type { TableSchema } from '../storage/schema.js';
import type { TableVersion } from '../storage/table-version.js';
import type { Heap } from '../wasm/heap.js';
import type { StoredDefinition } from './catalog-format.js';
import type { Changes, Edit, StoredEntry, StoredSegment, StoredTable } from './changes-format.js';
import { type FileState, movedCounters } from './file-state.js';

export interface TableEntry {
  readonly schema: TableSchema;
  readonly entry: RowsetEntry;
}

/** The keys whose values differ, except the keys of temporary objects. */
function changedKeys<Value>(
  before: PersistentMap<Value>,
  after: PersistentMap<Value>,
  nameOf: (value: Value) => string,
): string[] {
  if (before === after) return [];
  return after
    .keysChangedSince(before)
    .filter((key) => !isTemporary(nameOf((after.get(key) ?? before.get(key)) as Value)));
}

function editsOf<Value>(keys: readonly string[], valueAt: (key: string) => Value | undefined): Edit<Value>[] {
  return keys.map((key) => ({ key, value: valueAt(key) }));
}

/** The entry of another version of the tablet that has the same segments and indexes. Most are still at their `place`. */
function counterpartOf({ rowset, indexes }: RowsetEntry, place: number, tablet: Tablet = []): RowsetEntry | undefined {
  const other = tablet[place]?.rowset === rowset ? tablet[place] : tablet.find((entry) => entry.rowset === rowset);
  const hasSameIndexes =
    other?.indexes.length === indexes.length && other.indexes.every((index, at) => index === indexes[at]);
  return hasSameIndexes ? other : undefined;
}

function entriesOnlyIn({ tablets }: TableVersion, other: TableVersion | undefined): RowsetEntry[] {
  const entries: RowsetEntry[] = [];
  for (const [position, tablet] of tablets.entries())
    for (const [place, entry] of tablet.entries())
      if (!counterpartOf(entry, place, other?.tablets[position])) entries.push(entry);
  return entries;
}

/** An entry, with all that a file says of it. */
export function storedEntryOf(heap: Heap, entry: RowsetEntry, segments: readonly StoredSegment[]): StoredEntry {
  const { id, rowCount, firstVersion, lastVersion } = entry;
  return { id, rowset: { rowCount, firstVersion, lastVersion, segments }, deleted: deletedWordsOf(heap, entry, 0) };
}

/**
 * What a file must be told to go from one state to a later one. Any number of commits and merges may lie between them.
 * Both versions must stay pinned.
 */
export class Difference {
  /** The rowsets that the earlier state lacks. */
  readonly added: TableEntry[] = [];
  private readonly keys: Record<Exclude<keyof Changes, 'version'>, string[]>;

  constructor(
    private readonly heap: Heap,
    private readonly before: FileState,
    private readonly after: FileState,
  ) {
    const [old, next] = [before.manifest, after.manifest];
    const definitions = changedKeys(old.definitions, next.definitions, ({ name }) => name);
    this.keys = {
      schemas: old.schemas === next.schemas ? [] : next.schemas.keysChangedSince(old.schemas),
      definitions: [...new Set([...definitions, ...movedCounters(before, after)])],
      views: changedKeys(old.views, next.views, ({ name }) => name),
      tables: changedKeys(old.tables, next.tables, ({ schema }) => schema.name),
    };
    for (const key of this.keys.tables) {
      const table = next.tables.get(key);
      if (table)
        for (const entry of entriesOnlyIn(table, old.tables.get(key))) this.added.push({ schema: table.schema, entry });
    }
  }

  /** The difference from an empty database. */
  static whole(heap: Heap, state: FileState): Difference {
    return new Difference(heap, { manifest: new Manifest(heap, 0), counters: new Map() }, state);
  }

  get isEmpty(): boolean {
    const { schemas, definitions, views, tables } = this.keys;
    return schemas.length + definitions.length + views.length + tables.length === 0;
  }

  /** Whether a rowset of the earlier state that passes the test is gone, or has changed its columns or indexes. */
  drops(test: (entry: RowsetEntry) => boolean): boolean {
    return this.keys.tables.some((key) => {
      const older = this.before.manifest.tables.get(key);
      return older && entriesOnlyIn(older, this.after.manifest.tables.get(key)).some(test);
    });
  }

  /** `describe` is asked about each of the `added`. */
  changes(describe: (added: TableEntry) => StoredEntry): Changes {
    const { keys } = this;
    const { version, schemas, views, tables } = this.after.manifest;
    return {
      version,
      schemas: editsOf(keys.schemas, (key) => schemas.get(key)),
      definitions: editsOf(keys.definitions, (key) => this.definitionAt(key)),
      views: editsOf(keys.views, (key) => views.get(key)),
      tables: editsOf(keys.tables, (key) => {
        const table = tables.get(key);
        return table && this.storedTable(table, this.before.manifest.tables.get(key), describe);
      }),
    };
  }

  private definitionAt(key: string): StoredDefinition | undefined {
    const { manifest, counters } = this.after;
    const definition = manifest.definitions.get(key);
    return definition && ({ ...definition, ...counters.get(key) } as StoredDefinition);
  }

  private storedTable(
    { schema, tablets }: TableVersion,
    older: TableVersion | undefined,
    describe: (added: TableEntry) => StoredEntry,
  ): StoredTable {
    const storedTablet = (tablet: Tablet, old: Tablet | undefined): StoredEntry[] | undefined => {
      if (tablet.length === old?.length && tablet.every((entry, at) => entry === old[at])) return undefined;
      return tablet.map((entry, place) => {
        const predecessor = counterpartOf(entry, place, old);
        if (!predecessor) return describe({ schema, entry });
        return { id: entry.id, deleted: deletedWordsOf(this.heap, entry, predecessor.deletes) };
      });
    };
    return {
      schema: schema === older?.schema ? undefined : schema,
      tablets: tablets.map((tablet, position) => storedTablet(tablet, older?.tablets[position])),
    };
  }
}
