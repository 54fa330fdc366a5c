import type { Manifest } from '../storage/manifest.js';
import { MorselError } from '../types/errors.js';
import type { Cancellation } from './cancellation.js';
import { WriterQueue } from './writer-queue.js';

/** Where a statement gets its version, and where its write goes: the database, a transaction or a snapshot. */
export interface Session {
  /** The version that a statement would read now. The session holds a pin on it. Throws once the session has ended. */
  readonly head: Manifest;
  /** Gives no promise when the turn is free. `endTurn` must follow. */
  takeTurn(cancellation: Cancellation): Promise<void> | undefined;
  endTurn(): void;
  /** Within a turn. The session takes over the version's pin. */
  commit(manifest: Manifest): void;
}

/** A pinned version. */
export class SnapshotSession implements Session {
  private pinned?: Manifest;

  constructor(parent: Session) {
    this.pinned = parent.head.pin();
  }

  get head(): Manifest {
    if (!this.pinned) throw new MorselError('CLOSED', 'The snapshot is closed');
    return this.pinned;
  }

  takeTurn(): never {
    throw new MorselError('TRANSACTION', 'A snapshot is read-only');
  }

  endTurn(): void {}

  commit(): never {
    return this.takeTurn();
  }

  end(): void {
    this.pinned?.unpin();
    this.pinned = undefined;
  }
}

/** A private line of versions, which the database takes whole or not at all. It holds the database's turn throughout. */
export class TransactionSession implements Session {
  private latest?: Manifest;
  private readonly writers = new WriterQueue();

  /** The parent's turn must have been taken. */
  constructor(private readonly parent: Session) {
    this.latest = parent.head.pin();
  }

  get head(): Manifest {
    if (!this.latest) throw new MorselError('TRANSACTION', 'The transaction has ended');
    return this.latest;
  }

  takeTurn(cancellation: Cancellation): Promise<void> | undefined {
    return this.writers.acquire(cancellation);
  }

  endTurn(): void {
    this.writers.release();
  }

  commit(manifest: Manifest): void {
    this.head.unpin();
    this.latest = manifest;
  }

  /** No write may be under way. Any that still wait for their turn get it, and find the transaction ended. */
  end(commits: boolean): void {
    const { head, parent } = this;
    this.latest = undefined;
    if (commits && head !== parent.head) parent.commit(head);
    else head.unpin();
    parent.endTurn();
    this.writers.release();
  }
}
