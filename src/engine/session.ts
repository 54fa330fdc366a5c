import type { Settings } from '../pipeline/settings.js';
import { ChangeSet, TouchedSoFar } from '../storage/change-set.js';
import type { Manifest } from '../storage/manifest.js';
import { MorselError } from '../types/errors.js';
import type { Cancellation } from './cancellation.js';
import type { SessionNames } from './session-names.js';
import { WriterQueue } from './writer-queue.js';

/** Where a statement gets its version, and where its write goes: the database, a transaction or a snapshot. */
export interface Session {
  /** The version that a write would build on now. The session holds a pin on it. Throws once the session has ended. */
  readonly head: Manifest;
  /** The version that a query would read now. It is older than `head` only while commits wait for the disk. */
  readonly published: Manifest;
  /** What its statements run with, and what `SET` replaces. Throws once the session has ended. */
  settings: Settings;
  readonly names: SessionNames;
  /** Gives no promise when the turn is free. `endTurn` must follow. */
  takeTurn(cancellation: Cancellation): Promise<void> | undefined;
  /** Gives a promise while what has been committed so far waits for the disk. A write is done once that resolves. */
  endTurn(): Promise<void> | undefined;
  /** Where other writers wait for the turn, if any can. */
  readonly writers?: WriterQueue;
  /** The session's writes merge only the rowsets that were written at this version or later. */
  readonly firstMergeableVersion: number;
  /**
   * Only the holder of the writer's turn may commit. The session takes over the version's pin. A merge of rowsets has
   * no change set.
   */
  commit(manifest: Manifest, changes?: ChangeSet): void;
  /** Moves a session that has not written yet, and the sessions around it, to the database's version after a merge. */
  follow?(manifest: Manifest): void;
}

/** What a session has to itself until it ends. */
interface PrivateState {
  readonly parent: Session;
  /** The parent's settings when the session began. */
  readonly inherited: Settings;
  settings: Settings;
  head: Manifest;
}

/** Starts with its parent's version and settings. The parent sees no change to either unless the session commits. */
abstract class PrivateSession {
  /** The session merges only rowsets that it wrote. Otherwise its change set could not tell new rows from old. */
  readonly firstMergeableVersion: number;
  readonly names: SessionNames;
  /** Dropped at the end, so that a handle that is still held keeps no memory. */
  private current?: PrivateState;

  constructor(parent: Session, start: Manifest = parent.head) {
    this.names = parent.names;
    this.firstMergeableVersion = start.version + 1;
    this.current = { parent, inherited: parent.settings, settings: parent.settings, head: start.pin() };
  }

  protected abstract endedError(): MorselError;

  protected get state(): PrivateState {
    if (!this.current) throw this.endedError();
    return this.current;
  }

  get head(): Manifest {
    return this.state.head;
  }

  get published(): Manifest {
    return this.head;
  }

  get settings(): Settings {
    return this.state.settings;
  }

  set settings(settings: Settings) {
    this.state.settings = settings;
  }

  /**
   * Ending a session twice is harmless. A commit hands over only the settings that changed here, so the parent keeps
   * its own changes.
   */
  end(commits = false): void {
    if (!this.current) return;
    const { parent, inherited, settings, head } = this.current;
    this.current = undefined;
    head.unpin();
    if (!commits || settings === inherited) return;
    const changed = Object.entries(settings).filter(([name, value]) => value !== inherited[name as keyof Settings]);
    parent.settings = { ...parent.settings, ...Object.fromEntries(changed) };
  }
}

/** A pinned version: that of a snapshot, or of a transaction that only reads. */
export class SnapshotSession extends PrivateSession implements Session {
  constructor(parent: Session) {
    super(parent, parent.published);
  }

  protected endedError(): MorselError {
    return new MorselError('CLOSED', 'The snapshot is closed');
  }

  takeTurn(): never {
    throw new MorselError('TRANSACTION', 'A snapshot is read-only');
  }

  endTurn(): undefined {}

  commit(): never {
    return this.takeTurn();
  }
}

/** A private line of versions, which the parent takes whole or not at all. The parent's turn must have been taken. */
export class DraftSession extends PrivateSession implements Session {
  private readonly touched = new TouchedSoFar();

  protected endedError(): MorselError {
    return new MorselError('TRANSACTION', 'The transaction has ended');
  }

  /** A draft serves one statement, which need not wait for itself. */
  takeTurn(_cancellation: Cancellation): Promise<void> | undefined {
    return undefined;
  }

  endTurn(): undefined {}

  commit(manifest: Manifest, changes?: ChangeSet): void {
    if (changes) this.touched.add(changes.touched);
    this.head.unpin();
    this.state.head = manifest;
  }

  follow(manifest: Manifest): void {
    this.state.parent.follow?.(manifest);
    this.commit(manifest.pin());
  }

  override end(commits: boolean): void {
    const { head, parent } = this.state;
    const committed = commits && head !== parent.head ? head.pin() : undefined;
    super.end(commits);
    if (committed) parent.commit(committed, new ChangeSet(parent.head, committed, this.touched));
  }
}

/** A draft for many statements, which take turns in it. It holds the parent's turn until its end. */
export class TransactionSession extends DraftSession {
  readonly writers: WriterQueue = new WriterQueue();

  override takeTurn(cancellation: Cancellation): Promise<void> | undefined {
    return this.writers.acquire(cancellation);
  }

  override endTurn(): undefined {
    this.writers.release();
  }

  /** No write may be under way. Any that still wait for their turn get it, and find the transaction ended. A commit is done once any promise resolves. */
  override end(commits: boolean): Promise<void> | undefined {
    const { parent } = this.state;
    super.end(commits);
    const durable = parent.endTurn();
    this.writers.release();
    return commits ? durable : undefined;
  }
}
