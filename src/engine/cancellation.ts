import type { Deadline } from './deadline.js';

/** Stops one call, for its signal, for `close()` or for an abandoned stream. It is much cheaper than an AbortController. */
export class Cancellation {
  cancelled?: { readonly reason: unknown };
  deadline?: Deadline;
  private listener?: (reason: unknown) => void;
  private lifetime?: AbortController;

  cancel(reason: unknown): void {
    if (this.cancelled) return;
    this.cancelled = { reason };
    this.listener?.(reason);
    this.lifetime?.abort(reason);
  }

  /** Gives a signal for work outside the engine, such as requests. It also fires when the call is over. */
  untilEnd(): AbortSignal {
    this.throwIfCancelled();
    this.lifetime ??= new AbortController();
    return this.lifetime.signal;
  }

  end(): void {
    this.lifetime?.abort();
  }

  /** The time that it takes to load a part of morseldb does not count against the deadline. */
  untimed(loading: Promise<void> | undefined): Promise<void> | undefined {
    const { deadline } = this;
    if (!loading || !deadline) return loading;
    deadline.pause();
    return loading.finally(() => deadline.resume());
  }

  throwIfCancelled(): void {
    this.deadline?.check();
    if (this.cancelled) throw this.cancelled.reason;
  }

  /** A call waits for one thing at a time, so this replaces the last listener. */
  onCancel(listener: ((reason: unknown) => void) | undefined): void {
    this.listener = listener;
  }

  /** Gives a signal for the one thing that is waited for next. */
  toSignal(): AbortSignal {
    this.throwIfCancelled();
    const controller = new AbortController();
    this.onCancel((reason) => controller.abort(reason));
    return controller.signal;
  }
}
