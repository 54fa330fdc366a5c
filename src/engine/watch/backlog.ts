import type { ChangeSet } from '../../storage/change-set.js';
import { ChangedRows, changedRowCountOf } from '../../storage/changed-rows.js';
import type { Manifest } from '../../storage/manifest.js';
import type { TableVersion } from '../../storage/table-version.js';
import { Shortage } from '../../wasm/memory-errors.js';
import type { Engine } from '../engine.js';

/** A changed row costs some times what a scanned one does, so beyond this share of a table it is quicker to start again. */
const MAX_CHANGED_SHARE = 1 / 8;
/** This many rows cost less than making the plans again. */
const ALWAYS_APPLIED_ROWS = 2 ** 12;

/** The commits between two versions. */
export class Changes {
  /** The keys are the tables' ids. */
  readonly rows: Map<number, ChangedRows> = new Map();
  /** The version before the first of them, if it is wanted. It is pinned. */
  before?: Manifest;

  free(): void {
    for (const rows of this.rows.values()) rows.free();
    this.before?.unpin();
  }
}

/** Collects the commits that a watch has not applied yet, from the version of the moment in which it is made. */
export class Backlog {
  /** This is absent once a commit has been missed, or there are more rows than are worth applying. */
  private changes?: Changes = new Changes();
  private tables?: ReadonlyMap<number, TableVersion>;
  private keepsOldVersion = false;

  constructor(private readonly engine: Engine) {
    engine.commitListeners.add(this.hear);
  }

  /** Starts to collect the changes of these tables. Until then, every commit counts as missed. */
  follow(tables: readonly TableVersion[], keepsOldVersion: boolean): void {
    if (!this.changes) return;
    this.tables = new Map(tables.map((table) => [table.schema.id, table]));
    this.keepsOldVersion = keepsOldVersion;
    const names = tables.map(({ schema }) => schema.name);
    this.engine.commitListeners.add(this.hear, names);
  }

  /** The changes up to the version of this moment, which the caller must free. Gives nothing if it lacks some. */
  take(): Changes | undefined {
    const { changes } = this;
    this.changes &&= new Changes();
    return changes;
  }

  close(): void {
    this.engine.commitListeners.delete(this.hear);
    this.changes?.free();
    this.changes = undefined;
  }

  /** A writer is in the middle of its commit, which must not fail for a watch's lack of memory. */
  private readonly hear = (commit: ChangeSet): void => {
    try {
      if (!this.add(commit)) this.close();
    } catch (error) {
      this.close();
      if (!(error instanceof Shortage)) throw error;
    }
  };

  private add(commit: ChangeSet): boolean {
    const { changes, tables } = this;
    if (!changes || !tables) return false;
    for (const rows of commit.rows) {
      const { schema } = rows;
      const table = tables.get(schema.id);
      if (!table) continue;
      const changed = changes.rows.get(schema.id) ?? new ChangedRows(this.engine.heap, schema);
      changes.rows.set(schema.id, changed);
      const tableRows = commit.before.tableWithId(schema.id)?.rowCount ?? 0;
      const most = Math.max(ALWAYS_APPLIED_ROWS, tableRows * MAX_CHANGED_SHARE);
      if (schema !== table.schema || changed.estimatedRows + changedRowCountOf(rows) > most) return false;
      if (this.keepsOldVersion) changes.before ??= commit.before.pin();
      changed.add(rows);
    }
    return true;
  }
}
