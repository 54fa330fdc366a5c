import type { AnySpec } from '../operators/registry.js';
import { mergedEntryOf } from '../operators/write/compaction.js';
import type { Caller } from '../pipeline/caller.js';
import type { ExecutionRequest } from '../pipeline/execution.js';
import type { MergeWindow } from '../storage/compaction-policy.js';
import type { MergedEntry } from '../storage/entry-writer.js';
import type { Manifest } from '../storage/manifest.js';
import { type RowsetEntry, releaseEntry, retainEntry, type Tablet } from '../storage/rowset.js';
import type { TableSchema } from '../storage/schema.js';
import { TableVersion } from '../storage/table-version.js';
import type { Cancellation } from './cancellation.js';
import type { Engine } from './engine.js';
import type { Session } from './session.js';
import type { Ticket } from './ticket.js';

const NOOP_SINK: AnySpec = { kind: 'noopSink', title: 'NoopSink' };

function requestOf({ settings }: Engine, task: AnySpec, tables: readonly (readonly Tablet[])[]): ExecutionRequest {
  const caller: Caller = { inputs: [], result: { append: () => {} }, nextVersion: 0, mayMerge: () => false };
  const pipeline = { operators: [task, NOOP_SINK], after: [], isBackground: task.kind === 'compactionMerge' };
  return {
    spec: { pipelines: [pipeline], slotCount: 1 },
    settings,
    parameters: [],
    tables,
    caller,
    isTimed: false,
  };
}

export function mergeRequestOf(engine: Engine, schema: TableSchema, inputs: readonly RowsetEntry[]): ExecutionRequest {
  return requestOf(engine, { kind: 'compactionMerge', title: `Merge rowsets of ${schema.name}`, schema, inputs }, []);
}

/** One merge of neighbouring rowsets, from the version where it was chosen to the one that takes its result. */
export class Compaction {
  readonly inputs: readonly RowsetEntry[];

  constructor(
    private readonly engine: Engine,
    readonly table: TableVersion,
    private readonly tablet: number,
    { start, end }: MergeWindow,
  ) {
    this.inputs = table.tablets[tablet].slice(start, end);
  }

  /** Where the inputs stand in this version, or -1 when the table has changed in a way that makes the merge useless. */
  startIn(manifest: Manifest): number {
    const { schema } = this.table;
    const table = manifest.tableWithId(schema.id);
    const entries = table?.schema === schema ? table.tablets[this.tablet] : [];
    const start = entries.findIndex(({ id }) => id === this.inputs[0].id);
    return this.inputs.every(({ id }, offset) => entries[start + offset]?.id === id) ? start : -1;
  }

  /** `inTurn` runs the install while it has the session's turn. */
  async run(
    session: Session,
    cancellation: Cancellation,
    inTurn: (install: () => Promise<void>) => Promise<void>,
    ticket?: Ticket,
  ): Promise<void> {
    const { engine, table, inputs } = this;
    const { schema } = table;
    // Only this table is held, so that others can be freed meanwhile.
    table.retain(engine.heap);
    try {
      await engine.execute(
        mergeRequestOf(engine, schema, inputs),
        cancellation,
        async ({ query }) => {
          const merged = mergedEntryOf(query, inputs);
          // The file comes to hold its segments, which would otherwise look like garbage until they are installed.
          const { durability, heap } = engine;
          if (durability) retainEntry(heap, merged.entry);
          try {
            await durability?.save(schema, merged.entry);
            await inTurn(() => this.install(session, cancellation, merged));
          } finally {
            if (durability) releaseEntry(heap, merged.entry);
          }
        },
        ticket,
      );
    } finally {
      table.release(engine.heap);
    }
    // Readers keep the inputs until the file has the result.
    await engine.durability?.whenDurable();
  }

  private async install(session: Session, cancellation: Cancellation, merged: MergedEntry): Promise<void> {
    const { head } = session;
    const start = this.startIn(head);
    const table = head.tableWithId(this.table.schema.id);
    if (start < 0 || !table) return;
    const { schema, tablets } = table;
    const { tablet, inputs } = this;
    const request = requestOf(
      this.engine,
      { kind: 'compactionInstall', title: `Install in ${schema.name}`, tablet, start, inputs, merged },
      [tablets],
    );
    await this.engine.execute(request, cancellation, () => {
      const { written } = request.caller;
      if (written) session.commit(head.with({ tables: [[schema.name, new TableVersion(schema, written.tablets)]] }));
    });
  }
}
