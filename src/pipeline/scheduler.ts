import type { YieldToHost } from '../types/platform.js';
import { FeedbackQueue } from './feedback-queue.js';

/** A quarter of a frame at 60 Hz, and some hundred times what a turn of the event loop costs. */
export const SLICE_MS = 4;

export interface Task {
  usedMs: number;
  /** Returns whether it wants another slice. */
  runUntil(deadline: number): boolean;
}

/** Runs one thread's ready drivers in slices, between which the host's event loop turns. */
export class Scheduler {
  private readonly ready = new FeedbackQueue<Task>();
  private isBusy = false;
  /** Counted across calls, so that a loop of short queries or a quick stream lets timers run too. */
  private msSinceYield = 0;

  constructor(readonly yieldToHost: YieldToHost) {}

  /** Whether work that starts now, outside any task, would overtake none. */
  get isIdle(): boolean {
    return !this.isBusy;
  }

  /**
   * Counts work that ran outside the scheduler against the slice. If the slice is used up, this gives a promise of the
   * next.
   */
  charge(milliseconds: number): Promise<void> | undefined {
    this.msSinceYield += milliseconds;
    if (this.msSinceYield < SLICE_MS) return undefined;
    return new Promise((resolve) => {
      const runUntil = (): boolean => {
        resolve();
        return false;
      };
      this.submit({ usedMs: 0, runUntil });
    });
  }

  /** Runs the task at once if the slice has time left, so a short query needs no timer. */
  submit(task: Task): void {
    this.ready.put(task);
    if (!this.isBusy) this.runSlice();
  }

  private runSlice(): void {
    this.isBusy = true;
    let now = performance.now();
    while (this.msSinceYield < SLICE_MS) {
      const task = this.ready.take();
      if (!task) break;
      const start = now;
      const wantsMore = task.runUntil(start + SLICE_MS - this.msSinceYield);
      now = performance.now();
      this.ready.charge(task, now - start);
      this.msSinceYield += now - start;
      if (wantsMore) this.ready.put(task);
    }
    this.isBusy = this.ready.size > 0;
    if (!this.isBusy) return;
    this.yieldToHost(() => {
      this.msSinceYield = 0;
      this.runSlice();
    });
  }
}
