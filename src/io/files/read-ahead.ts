/** Keeps the next item of an asynchronous sequence at hand, for a reader that must not wait. */
export class ReadAhead<Item> {
  private ahead?: () => Item | undefined;
  private isClosed = false;

  constructor(
    private readonly items: AsyncGenerator<Item, void>,
    private readonly wake: () => void,
  ) {
    this.fetch();
  }

  get isReady(): boolean {
    return this.ahead !== undefined;
  }

  /** Call this only when an item is ready. Gives nothing at the end, and throws what the sequence threw. */
  take(): Item | undefined {
    const item = this.ahead?.();
    if (item !== undefined) this.fetch();
    return item;
  }

  close(): void {
    this.isClosed = true;
    // Nobody is left to hear of a failure to close.
    this.items.return().catch(() => {});
  }

  private async fetch(): Promise<void> {
    this.ahead = undefined;
    try {
      const next = await this.items.next();
      this.ahead = () => (next.done ? undefined : next.value);
    } catch (error) {
      this.ahead = () => {
        throw error;
      };
    }
    if (!this.isClosed) this.wake();
  }
}
