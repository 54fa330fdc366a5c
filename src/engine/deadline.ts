/** The time that a call has left. It starts paused. */
export class Deadline {
  private pauseCount = 1;
  private dueAt = 0;
  private timer?: ReturnType<typeof setTimeout>;

  constructor(
    private remainingMs: number,
    private readonly onExpiry: () => void,
  ) {}

  /** Short statements follow each other without a turn of the event loop, so the timer alone would not do. */
  check(): void {
    if (this.pauseCount === 0 && performance.now() >= this.dueAt) this.onExpiry();
  }

  pause(): void {
    if (this.pauseCount++ > 0) return;
    this.remainingMs = this.dueAt - performance.now();
    clearTimeout(this.timer);
  }

  resume(): void {
    if (--this.pauseCount > 0) return;
    this.dueAt = performance.now() + this.remainingMs;
    this.timer = setTimeout(this.onExpiry, Math.max(0, this.remainingMs));
  }
}
