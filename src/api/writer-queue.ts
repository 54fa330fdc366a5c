import type { Cancellation } from './cancellation.js';

/** Writers take turns in their order of arrival. Readers never come here. */
export class WriterQueue {
  private isTaken = false;
  private readonly waiting = new Set<() => void>();

  /** Gives no promise when the turn is free, so that a write starts within its call. `release` must follow. */
  acquire(cancellation: Cancellation): Promise<void> | undefined {
    if (!this.isTaken) {
      this.isTaken = true;
      return undefined;
    }
    return new Promise((resolve, reject) => {
      this.waiting.add(resolve);
      cancellation.onCancel((reason) => {
        this.waiting.delete(resolve);
        reject(reason);
      });
    });
  }

  release(): void {
    const [next] = this.waiting;
    this.isTaken = this.waiting.delete(next);
    next?.();
  }
}
