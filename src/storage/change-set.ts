import type { CatalogEdit, Manifest } from './manifest.js';
import type { RowsetEntry, Tablet } from './rowset.js';
import { entriesOf } from './rowset.js';
import type { TableSchema } from './schema.js';
import { foldName } from './schema.js';
import type { TableVersion } from './table-version.js';

/** The rows of one rowset that are live in `before`, and not in `after`. Without `after` that is all of them. */
export interface DeletedRows {
  /** The columns of `before`, which an `ALTER TABLE` in the same commit may have changed since. */
  readonly schema: TableSchema;
  readonly before: RowsetEntry;
  readonly after?: RowsetEntry;
}

/**
 * What a commit did to the rows of one table. An update deletes a row and adds its new form. So does a
 * rewrite of its rowset by `ALTER TABLE`, or by a `CHECKPOINT` within a transaction.
 */
export interface RowChanges {
  readonly schema: TableSchema;
  /** The live rows of these rowsets are the new rows. */
  readonly added: readonly RowsetEntry[];
  readonly deleted: readonly DeletedRows[];
}

/** What a commit may have given another meaning or other rows, as folded names. It holds on to no stored data. */
export interface Touched {
  /** The names of tables and views, and the keys of definitions. */
  readonly names: ReadonlySet<string>;
  readonly schemas: ReadonlySet<string>;
}

export function touchedBy({ tables = [], views = [], schemas = [], definitions = [] }: CatalogEdit): Touched {
  return {
    names: new Set([...tables, ...views, ...definitions].map(([name]) => foldName(name))),
    schemas: new Set(schemas.map(([name]) => foldName(name))),
  };
}

const touchedByWrites = new WeakMap<TableSchema, Touched>();

/** Every write to a table touches the same, which is therefore worked out once. */
export function touchedByWrite(schema: TableSchema): Touched {
  let touched = touchedByWrites.get(schema);
  if (!touched) {
    touched = touchedBy({ tables: [[schema.name]] });
    touchedByWrites.set(schema, touched);
  }
  return touched;
}

/** Collects what several commits have touched. */
export class TouchedSoFar implements Touched {
  readonly names: Set<string> = new Set();
  readonly schemas: Set<string> = new Set();

  add({ names, schemas }: Touched): void {
    for (const name of names) this.names.add(name);
    for (const schema of schemas) this.schemas.add(schema);
  }
}

/**
 * What one commit changed. A transaction is one commit, and a merge of rowsets by itself is none. The rowsets that it
 * names can be read only while it is being announced.
 */
export class ChangeSet {
  /** `unmerged` is the one table of a write as it was before the write merged its small rowsets. */
  constructor(
    readonly before: Manifest,
    private readonly after: Manifest,
    readonly touched: Touched,
    readonly unmerged?: readonly Tablet[],
  ) {}

  /** The touched tables that are there now. */
  get tables(): TableVersion[] {
    const tables: TableVersion[] = [];
    for (const name of this.touched.names) {
      const table = this.after.findTable(name);
      if (table) tables.push(table);
    }
    return tables;
  }

  /** The names of the objects that were made, altered, renamed or dropped. */
  get catalogEdits(): string[] {
    const definitionIn = (manifest: Manifest, name: string): object | undefined =>
      manifest.findTable(name)?.schema ?? manifest.findView(name) ?? manifest.findDefinition(name);
    return [...this.touched.names].filter((name) => definitionIn(this.before, name) !== definitionIn(this.after, name));
  }

  /**
   * The changes to the rows of the tables that are there now. A table that was dropped or replaced is only among the
   * `catalogEdits`. This is worked out on demand, so a commit whose rows nobody asks for pays nothing.
   */
  get rows(): RowChanges[] {
    return this.tables.flatMap(({ schema, tablets }) => {
      const old = this.before.tableWithId(schema.id) ?? { schema, tablets: [] };
      const added = new Map(entriesOf(this.unmerged ?? tablets).map((entry) => [entry.id, entry]));
      const deleted = entriesOf(old.tablets).flatMap((before): DeletedRows | [] => {
        const after = added.get(before.id);
        added.delete(before.id);
        return after?.liveRows === before.liveRows ? [] : { schema: old.schema, before, after };
      });
      return added.size + deleted.length > 0 ? { schema, added: [...added.values()], deleted } : [];
    });
  }
}
