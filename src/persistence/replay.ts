import type { StoredDefinition, StoredSchema, StoredView } from './catalog-format.js';
import type { Changes, Edit, StoredEntry, StoredRowset, StoredTable } from './changes-format.js';
import { insist } from './damage.js';

export interface ReplayedEntry {
  readonly id: number;
  readonly rowset: StoredRowset;
  /** The rows that each record has deleted. */
  readonly deleted: Uint8Array[];
}

export interface ReplayedTable {
  readonly schema: StoredSchema;
  readonly tablets: readonly (readonly ReplayedEntry[])[];
}

function applyEdits<Value, Kept>(
  map: Map<string, Kept>,
  edits: readonly Edit<Value>[],
  merge: (value: Value, old?: Kept) => Kept,
): void {
  for (const { key, value } of edits) {
    if (value === undefined) map.delete(key);
    else map.set(key, merge(value, map.get(key)));
  }
}

function replayedEntry({ id, rowset, deleted }: StoredEntry, older: ReadonlyMap<number, ReplayedEntry>): ReplayedEntry {
  const entry = rowset ? { id, rowset, deleted: [] } : older.get(id);
  insist(entry, `there is no rowset ${id}`);
  if (deleted.length > 0) entry.deleted.push(deleted);
  return entry;
}

function replayedTable({ schema: given, tablets }: StoredTable, old?: ReplayedTable): ReplayedTable {
  const schema = given ?? old?.schema;
  insist(schema, 'a table has no columns');
  return {
    schema,
    tablets: tablets.map((entries, position) => {
      const older = old?.tablets[position] ?? [];
      const byId = new Map(entries && older.map((entry) => [entry.id, entry]));
      return entries?.map((entry) => replayedEntry(entry, byId)) ?? older;
    }),
  };
}

/** What a manifest and the records of its log come to. It is plain data, so a rowset that a later record drops costs nothing. */
export class Replay {
  version = 0;
  readonly schemas: Map<string, string> = new Map();
  readonly definitions: Map<string, StoredDefinition> = new Map();
  readonly views: Map<string, StoredView> = new Map();
  readonly tables: Map<string, ReplayedTable> = new Map();

  apply(changes: Changes): void {
    this.version = changes.version;
    applyEdits(this.schemas, changes.schemas, (name) => name);
    applyEdits(this.definitions, changes.definitions, (definition) => definition);
    applyEdits(this.views, changes.views, (view) => view);
    applyEdits(this.tables, changes.tables, replayedTable);
  }
}
