import { nextFullMerge, nextMerge } from '../storage/compaction-policy.js';
import type { Manifest } from '../storage/manifest.js';
import { bytesOf, liveRowsIn, MAX_ROWSET_ROWS } from '../storage/rowset.js';
import type { TableVersion } from '../storage/table-version.js';
import { MorselError } from '../types/errors.js';
import type { Pointer } from '../wasm/heap.js';
import { Cancellation } from './cancellation.js';
import type { Commit } from './commit-listeners.js';
import { Compaction } from './compaction.js';
import type { Engine } from './engine.js';
import type { Session } from './session.js';

/** For each row a merge holds its origin and, for one index at a time, a key and a ref. */
const WORKING_BYTES_PER_ROW = 32;
/** A background merge takes at most this much of the free memory, and leaves the rest to queries. */
const SHARE_OF_FREE_MEMORY = 0.5;

interface Job {
  readonly compaction: Compaction;
  readonly cancellation: Cancellation;
  readonly ended: Promise<void>;
}

/** Runs the merges that are too large for a commit, one at a time, while readers and writers go on. */
export class Compactor {
  readonly mergingRowsets: Set<Pointer> = new Set();
  /** The folded names of the tables that have changed since no merge was due in them. */
  private readonly changed = new Set<string>();
  private job?: Job;
  private checkpointCount = 0;

  constructor(private readonly engine: Engine) {
    engine.commitListeners.add((commit) => this.review(commit));
  }

  /** While a merge that is no longer wanted gives back its memory. */
  get stopping(): Promise<void> | undefined {
    return this.job?.cancellation.cancelled && this.job.ended;
  }

  /** Resolves once no merge is under way or due. */
  async whenIdle(): Promise<void> {
    while (this.job) await this.engine.runtime.workers.keepAliveDuring(this.job.ended);
  }

  /** Merges every tablet as far as it goes. The caller has the session's turn. */
  async checkpoint(session: Session, cancellation: Cancellation): Promise<void> {
    this.checkpointCount++;
    try {
      this.stopJob();
      await this.job?.ended;
      for (const name of session.head.tables.keys()) {
        const next = (): Compaction | undefined => this.firstMerge(session.head.tables.get(name), true);
        for (let compaction = next(); compaction; compaction = next())
          await compaction.run(session, cancellation, (install) => install());
      }
    } finally {
      this.checkpointCount--;
    }
  }

  private review({ head, before, touched }: Commit): void {
    for (const name of touched) this.changed.add(name);
    if (!this.job) this.startJob();
    // Its own commit is the only one that takes away its inputs and leaves the contents.
    else if (this.job.compaction.startIn(head) < 0 && !hasSameContents(head, before, this.job.compaction.table))
      this.stopJob();
  }

  private stopJob(): void {
    this.job?.cancellation.cancel(new MorselError('INTERNAL', 'The compaction is no longer wanted'));
  }

  private startJob(): void {
    if (this.checkpointCount > 0 || this.engine.isClosed) return;
    for (const name of this.changed) {
      this.changed.delete(name);
      const compaction = this.firstMerge(this.engine.head.tables.get(name), false);
      if (!compaction) continue;
      const cancellation = new Cancellation();
      for (const { rowset } of compaction.inputs) this.mergingRowsets.add(rowset);
      this.job = { compaction, cancellation, ended: this.runInBackground(compaction, cancellation) };
      return;
    }
  }

  /** A merge that fails has changed nothing, and the table's next commit tries again. */
  private async runInBackground(compaction: Compaction, cancellation: Cancellation): Promise<void> {
    const { engine } = this;
    const inTurn = async (install: () => Promise<void>): Promise<void> => {
      await engine.writers.acquire(cancellation, false);
      await install().finally(() => engine.endTurn());
    };
    await engine.call(undefined, cancellation, () => compaction.run(engine, cancellation, inTurn)).catch(() => {});
    this.job = undefined;
    this.mergingRowsets.clear();
    this.startJob();
  }

  private firstMerge(table: TableVersion | undefined, isFull: boolean): Compaction | undefined {
    for (const [position, tablet] of table?.tablets.entries() ?? []) {
      const window = isFull ? nextFullMerge(tablet) : nextMerge(tablet, MAX_ROWSET_ROWS, () => false);
      const compaction = table && window && new Compaction(this.engine, table, position, window);
      if (compaction && (isFull || this.hasRoomFor(compaction))) return compaction;
    }
    return undefined;
  }

  private hasRoomFor({ inputs }: Compaction): boolean {
    const { heap } = this.engine;
    const output = inputs.reduce((bytes, entry) => bytes + (bytesOf(heap, entry) * entry.liveRows) / entry.rowCount, 0);
    return (
      output + liveRowsIn(inputs) * WORKING_BYTES_PER_ROW <=
      (heap.limit - heap.kernels.usedBytes()) * SHARE_OF_FREE_MEMORY
    );
  }
}

function hasSameContents(head: Manifest, before: Manifest, { schema }: TableVersion): boolean {
  return head.findTable(schema.name)?.contents === before.findTable(schema.name)?.contents;
}
