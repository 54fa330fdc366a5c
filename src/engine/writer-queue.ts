import { MorselError } from '../types/errors.js';
import type { Cancellation } from './cancellation.js';

interface Waiter {
  readonly resolve: () => void;
  readonly reject: (reason: unknown) => void;
  /** The time at which it began to wait for the present holder. A waiter that never gives up has none. */
  since?: number;
}

/** Writers take turns in their order of arrival. Readers never come here. */
export class WriterQueue {
  private isTaken = false;
  private readonly waiting = new Set<Waiter>();
  /** This is set while the turn is held by the host's own code, which may itself be waiting in this queue. */
  private openTransaction?: { readonly since: number; readonly timeoutMs: number };
  private timer?: ReturnType<typeof setTimeout>;

  get isFree(): boolean {
    return !this.isTaken;
  }

  /** Gives no promise when the turn is free, so that a write starts within its call. `release` must follow. */
  acquire(cancellation: Cancellation, givesUp = true): Promise<void> | undefined {
    cancellation.throwIfCancelled();
    if (!this.isTaken) {
      this.isTaken = true;
      return undefined;
    }
    return new Promise((resolve, reject) => {
      const waiter = { resolve, reject, since: givesUp ? performance.now() : undefined };
      this.waiting.add(waiter);
      cancellation.onCancel((reason) => {
        this.waiting.delete(waiter);
        reject(reason);
        this.watchDeadlines();
      });
      if (!this.timer) this.watchDeadlines();
    });
  }

  /** Until the turn is released, or this is called without a time, writers that wait this long for it fail. */
  holdOpen(timeoutMs: number | undefined): void {
    this.openTransaction = timeoutMs === undefined ? undefined : { since: performance.now(), timeoutMs };
    this.watchDeadlines();
  }

  release(): void {
    this.openTransaction = undefined;
    this.isTaken = this.waiting.size > 0;
    if (!this.isTaken) return;
    const [next] = this.waiting;
    this.waiting.delete(next);
    this.watchDeadlines();
    next.resolve();
  }

  /** Waiters are in order of arrival, so one timer serves: that of the first. */
  private watchDeadlines(): void {
    clearTimeout(this.timer);
    this.timer = undefined;
    if (!this.openTransaction) return;
    const { since, timeoutMs } = this.openTransaction;
    for (const waiter of this.waiting) {
      if (waiter.since === undefined) continue;
      const remainingMs = Math.max(since, waiter.since) + timeoutMs - performance.now();
      if (remainingMs > 0) {
        this.timer = setTimeout(() => this.watchDeadlines(), remainingMs);
        return;
      }
      this.waiting.delete(waiter);
      const cause = 'Inside db.transaction, await tx and not db';
      waiter.reject(
        new MorselError(
          'TRANSACTION',
          `A write waited ${timeoutMs} ms (transaction_timeout) for an open transaction. ${cause}`,
        ),
      );
    }
  }
}
