import type { ChangeSet } from '../storage/change-set.js';
import { type MergeWindow, mayNeedMerge, nextFullMerge, nextMerge, nextRewrite } from '../storage/compaction-policy.js';
import type { Manifest } from '../storage/manifest.js';
import { canStoreMergeOf, deadBytesOf, mergeCostOf, tableCapacityOf, weigherOf } from '../storage/memory-budget.js';
import { entriesOf, MAX_ROWSET_ROWS, type RowsetEntry, type Tablet } from '../storage/rowset.js';
import type { TableVersion } from '../storage/table-version.js';
import { reportFailure } from '../types/errors.js';
import { outOfMemory, Shortage } from '../wasm/memory-errors.js';
import { Cancellation } from './cancellation.js';
import { Compaction } from './compaction.js';
import type { Engine } from './engine.js';
import type { Session } from './session.js';

/** A background merge takes at most this much of the free memory, and leaves the rest to queries. */
const SHARE_OF_FREE_MEMORY = 0.5;
/** Beyond this share of their capacity, tables do not wait until a rowset is mostly deleted. */
const NEARLY_FULL = 3 / 4;
/** A rewrite then copies at most seven rows for each that it frees. */
const WORTHWHILE_DEAD_SHARE = 1 / 8;
/** Less of the limit than this in deleted rows is not why a write failed, unless the tables are nearly full. */
const NOTICEABLE_SHARE = 1 / 64;

interface Job {
  readonly compaction: Compaction;
  readonly cancellation: Cancellation;
  readonly ended: Promise<void>;
}

/** Runs the merges that are too large for a commit, one at a time, while readers and writers go on. */
export class Compactor {
  /** The ids of the inputs of the background merge, which a write must not merge too. */
  readonly mergingRowsets: Set<number> = new Set();
  /** The ids of the tables that have changed since no merge was due in them. */
  private readonly changed = new Set<number>();
  private job?: Job;
  private foregroundCount = 0;
  private lastTouched: readonly number[] = [];
  private awaitsTurn = false;

  constructor(private readonly engine: Engine) {
    engine.afterCommit = (changes): void => this.review(changes);
    // The writer that has the turn may be waiting for the very memory that a finished merge holds.
    engine.admission.onShortage = (): void => {
      if (this.awaitsTurn) this.stopJob();
    };
  }

  /**
   * Resolves once a merge that is no longer wanted has given back its memory. It is undefined if there is no such
   * merge.
   */
  get stopping(): Promise<void> | undefined {
    return this.job?.cancellation.cancelled && this.job.ended;
  }

  get isNearlyFull(): boolean {
    const { heap } = this.engine;
    return heap.kernels.storedBytes() >= tableCapacityOf(heap) * NEARLY_FULL;
  }

  /** Resolves once no merge is under way or due. */
  async whenIdle(): Promise<void> {
    while (this.job) await this.engine.runtime.workers.keepAliveDuring(this.job.ended);
  }

  /** Merges every tablet as far as it goes. The caller has the session's turn. */
  checkpoint(session: Session, cancellation: Cancellation): Promise<void> {
    const { heap } = this.engine;
    return this.inForeground(async () => {
      for (const id of tableIdsOf(session.head)) {
        const next = (): Compaction | undefined =>
          this.firstMerge(session.head.tableWithId(id), (tablet) => nextFullMerge(tablet, weigherOf(heap)));
        for (let compaction = next(); compaction; compaction = next()) {
          if (!canStoreMergeOf(heap, compaction.inputs)) throw outOfMemory('older versions leave no room to merge');
          await this.runInTurn(compaction, session, cancellation);
        }
      }
    });
  }

  /**
   * Call this after a write, within the database's turn. While the tables are nearly full, a write gives back what it
   * deleted before it resolves. It has committed, so this never fails.
   */
  compactIfNearlyFull(cancellation: Cancellation): Promise<unknown> | undefined {
    const { engine, lastTouched } = this;
    if (!this.isNearlyFull) return undefined;
    if (!lastTouched.some((id) => this.firstRewrite(id, WORTHWHILE_DEAD_SHARE))) return undefined;
    return this.rewrite(lastTouched, WORTHWHILE_DEAD_SHARE, engine, cancellation).catch((error) =>
      reportFailedMerge(error, cancellation),
    );
  }

  /**
   * Merges deleted rows away for a write that found no room, within that write's turn. Resolves to whether there may be
   * more room now.
   */
  async reclaim(session: Session, cancellation: Cancellation): Promise<boolean> {
    const { head, heap, durability } = this.engine;
    // Rows can be evicted, and dropped ones freed, only once the file has their commits.
    if (durability && durability.published !== head) {
      await durability.whenDurable();
      return durability.published === head;
    }
    // Once a transaction has written, the database's version keeps alive whatever it would merge away.
    if (session.head !== head) return false;
    const entries = head.tables.values().flatMap(({ tablets }) => entriesOf(tablets));
    if (
      !this.isNearlyFull &&
      entries.reduce((bytes, entry) => bytes + deadBytesOf(heap, entry), 0) < heap.limit * NOTICEABLE_SHARE
    )
      return false;
    const ids = tableIdsOf(head);
    return (
      (await this.rewrite(ids, WORTHWHILE_DEAD_SHARE, session, cancellation)) ||
      this.rewrite(ids, 0, session, cancellation)
    );
  }

  /**
   * Rewrites rowsets in which at least `minDeadShare` of the rows are deleted, while memory allows. Each result is
   * committed to the database, and the session moves to that version.
   */
  private rewrite(
    ids: readonly number[],
    minDeadShare: number,
    session: Session,
    cancellation: Cancellation,
  ): Promise<boolean> {
    const { engine } = this;
    const { head } = engine;
    return this.inForeground(async () => {
      for (const id of ids) {
        const next = (): Compaction | undefined => this.firstRewrite(id, minDeadShare);
        for (let compaction = next(); compaction; compaction = next()) {
          try {
            await this.runInTurn(compaction, engine, cancellation);
          } catch (error) {
            if (error instanceof Shortage) break;
            throw error;
          }
          session.follow?.(engine.head);
        }
      }
      return engine.head !== head;
    });
  }

  private runInTurn(compaction: Compaction, session: Session, cancellation: Cancellation): Promise<void> {
    return this.engine.admission.run({ cancellation, rewind: () => {} }, (ticket) =>
      compaction.run(session, cancellation, (install) => install(), ticket),
    );
  }

  /** No background merge runs meanwhile. The one that is stopped for this is chosen again afterwards. */
  private async inForeground<Result>(work: () => Promise<Result>): Promise<Result> {
    this.foregroundCount++;
    try {
      if (this.job) this.changed.add(this.job.compaction.table.schema.id);
      this.stopJob();
      await this.job?.ended;
      return await work();
    } finally {
      this.foregroundCount--;
      if (!this.job) this.startJob();
    }
  }

  private review({ tables }: ChangeSet): void {
    const ids: number[] = [];
    for (let position = 0; position < tables.length; position++) {
      const { schema, tablets } = tables[position];
      ids.push(schema.id);
      if (tablets.some(mayNeedMerge)) this.changed.add(schema.id);
    }
    this.lastTouched = ids;
    if (!this.job && this.changed.size > 0) this.startJob();
    if (this.job && this.job.compaction.startIn(this.engine.head) < 0) this.stopJob();
  }

  private stopJob(): void {
    this.job?.cancellation.cancel(AbortSignal.abort().reason);
  }

  private startJob(): void {
    if (this.foregroundCount > 0 || this.engine.isClosed) return;
    for (const id of this.changed) {
      this.changed.delete(id);
      const compaction = this.firstBackgroundMerge(id);
      if (!compaction) continue;
      const cancellation = new Cancellation();
      for (const input of compaction.inputs) this.mergingRowsets.add(input.id);
      this.job = { compaction, cancellation, ended: this.runInBackground(compaction, cancellation) };
      return;
    }
  }

  private async runInBackground(compaction: Compaction, cancellation: Cancellation): Promise<void> {
    const { engine } = this;
    const inTurn = async (install: () => Promise<void>): Promise<void> => {
      this.awaitsTurn = true;
      await engine.writers.acquire(cancellation, false);
      this.awaitsTurn = false;
      await install().finally(() => engine.endTurn());
    };
    try {
      await engine.call(undefined, cancellation, () => compaction.run(engine, cancellation, inTurn));
      // The merged rowset may be due for a merge in its turn.
      this.changed.add(compaction.table.schema.id);
    } catch (error) {
      reportFailedMerge(error, cancellation);
    }
    this.job = undefined;
    this.awaitsTurn = false;
    this.mergingRowsets.clear();
    this.startJob();
  }

  private firstMerge(
    table: TableVersion | undefined,
    choose: (tablet: Tablet) => MergeWindow | undefined,
    accepts: (inputs: readonly RowsetEntry[]) => boolean = () => true,
  ): Compaction | undefined {
    for (const [position, tablet] of table?.tablets.entries() ?? []) {
      const window = choose(tablet);
      const compaction = table && window && new Compaction(this.engine, table, position, window);
      if (compaction && accepts(compaction.inputs)) return compaction;
    }
    return undefined;
  }

  private firstRewrite(id: number, minDeadShare: number): Compaction | undefined {
    const { head, heap } = this.engine;
    const choose = (tablet: Tablet): MergeWindow | undefined => nextRewrite(tablet, minDeadShare);
    return this.firstMerge(head.tableWithId(id), choose, (inputs) => canStoreMergeOf(heap, inputs));
  }

  private firstBackgroundMerge(id: number): Compaction | undefined {
    const { head, heap } = this.engine;
    return this.firstMerge(
      head.tableWithId(id),
      (tablet) => nextMerge(tablet, MAX_ROWSET_ROWS, () => false, weigherOf(heap)),
      (inputs) =>
        inputs.reduce((bytes, entry) => bytes + mergeCostOf(heap, entry), 0) <=
          (heap.limit - heap.kernels.usedBytes()) * SHARE_OF_FREE_MEMORY && canStoreMergeOf(heap, inputs),
    );
  }
}

function tableIdsOf({ tables }: Manifest): number[] {
  return tables.values().map(({ schema }) => schema.id);
}

/**
 * A failed merge has changed nothing, and the table's next commit tries again. To be stopped, or to give way to queries
 * that need the memory, is no failure.
 */
function reportFailedMerge(error: unknown, cancellation: Cancellation): void {
  if (cancellation.cancelled || error instanceof Shortage) return;
  reportFailure('A merge of rowsets failed, and the table is as it was', error);
}
