import type { DatabaseFile } from '../../persistence/database-file.js';
import { Limiter } from '../../persistence/limiter.js';
import type { ChangeSet } from '../../storage/change-set.js';
import type { Manifest } from '../../storage/manifest.js';
import { entriesOf, type RowsetEntry, releaseEntry, retainEntry } from '../../storage/rowset.js';
import type { TableSchema } from '../../storage/schema.js';
import { toMorselError } from '../../types/errors.js';
import { Cancellation } from '../cancellation.js';
import type { Engine } from '../engine.js';
import type { Durability } from '../store.js';

interface Commit {
  /** The version is pinned. */
  readonly manifest: Manifest;
  readonly changes?: ChangeSet;
  /** The rowsets that only its change set names. They are retained. */
  readonly unmerged: readonly RowsetEntry[];
}

/** The commits that share one write and one flush. */
class Group {
  readonly commits: Commit[] = [];
  readonly durable: Promise<void>;
  resolve!: () => void;
  reject!: (error: unknown) => void;

  constructor() {
    this.durable = new Promise((resolve, reject) => {
      this.resolve = resolve;
      this.reject = reject;
    });
    // Nobody waits for a merge.
    this.durable.catch(() => {});
  }
}

/**
 * Group commit. A writer builds on the version before it, whether or not the file has that yet, and gives up its turn
 * before it waits for the disk. So all that commit during one flush share the next.
 */
export class Publisher implements Durability {
  published: Manifest;
  private readonly tasks = new Limiter(1);
  private gathering?: Group;
  private writing?: Group;
  /** The group that could not be written, until the database has gone back to the published version. */
  private failed?: Group;

  constructor(
    private readonly engine: Engine,
    private readonly file: DatabaseFile,
  ) {
    this.published = engine.head.pin();
  }

  submit(manifest: Manifest, changes?: ChangeSet): void {
    // This commit builds on one that failed, and so fails with it.
    if (this.failed) return;
    const unmerged = entriesOf(changes?.unmerged ?? []);
    for (const entry of unmerged) retainEntry(this.engine.heap, entry);
    const group = this.gathering ?? new Group();
    group.commits.push({ manifest: manifest.pin(), changes, unmerged });
    if (this.gathering) return;
    this.gathering = group;
    void this.tasks.run(() => this.write(group));
  }

  whenDurable(): Promise<void> | undefined {
    const { head } = this.engine;
    if (!this.gathering && this.file.haveCountersMoved(head)) this.submit(head);
    return (this.failed ?? this.gathering ?? this.writing)?.durable;
  }

  save(schema: TableSchema, entry: RowsetEntry): Promise<void> {
    return this.file.saveAhead({ schema, entry });
  }

  shrink(): Promise<void> {
    return this.tasks.run(() => this.file.shrink());
  }

  /** Waits for the commits that are under way. */
  close(): Promise<void> {
    return this.tasks.run(() => this.file.close());
  }

  private async write(group: Group): Promise<void> {
    if (group !== this.gathering) return;
    this.gathering = undefined;
    this.writing = group;
    try {
      // Nothing is written from a memory that may be damaged.
      if (this.engine.damage) throw this.engine.damage;
      const { commits } = group;
      await this.file.commit(commits[commits.length - 1].manifest, !commits.some(({ changes }) => changes));
    } catch (error) {
      this.writing = undefined;
      return this.fail(group, toMorselError(error));
    }
    this.writing = undefined;
    for (const commit of group.commits) this.publish(commit);
    const tidying = this.file.tidy();
    group.resolve();
    await tidying;
  }

  private publish({ manifest, changes, unmerged }: Commit): void {
    const before = this.published;
    this.published = manifest;
    if (changes) this.engine.commitListeners.announce(changes);
    this.release({ manifest: before, unmerged });
  }

  private release({ manifest, unmerged }: Commit): void {
    const { heap } = this.engine;
    if (!heap.isRetired) for (const entry of unmerged) releaseEntry(heap, entry);
    manifest.unpin();
  }

  /** The writer that has the turn may be reading the failed versions, so they are taken back only in a turn. */
  private fail(group: Group, error: unknown): void {
    const { engine, gathering } = this;
    this.failed = group;
    this.gathering = undefined;
    for (const lost of gathering ? [group, gathering] : [group]) {
      for (const commit of lost.commits) this.release(commit);
      lost.reject(error);
    }
    const goBack = (): void => {
      const { head } = engine;
      engine.head = this.published.pin();
      head.unpin();
      this.failed = undefined;
      engine.writers.release();
    };
    const turn = engine.writers.acquire(new Cancellation(), false);
    if (turn) void turn.then(goBack);
    else goBack();
  }
}
