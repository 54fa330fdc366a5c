import type { YieldToHost } from '../../types/platform.js';

/** A file that is already in memory never lets the event loop run, so work on it stops this often. */
const SLICE_MILLISECONDS = 8;

/** Lets an async function drive a reader: it waits for input, shares the thread, and obeys the signal. */
export class Pacer {
  private resume?: () => void;
  private sliceStart = performance.now();

  constructor(
    private readonly signal: AbortSignal | undefined,
    private readonly yieldToHost: YieldToHost = (task) => void setTimeout(task),
  ) {}

  readonly wake = (): void => this.resume?.();

  /** Waits until the reader is ready. Called without a reader, it is a pause between two steps of work. */
  async untilReady(reader: { readonly isReady: boolean } = { isReady: true }): Promise<void> {
    if (performance.now() - this.sliceStart > SLICE_MILLISECONDS) {
      await new Promise<void>((resolve) => this.yieldToHost(resolve));
      this.sliceStart = performance.now();
    }
    this.signal?.addEventListener('abort', this.wake);
    while (!reader.isReady && !this.signal?.aborted) {
      await new Promise<void>((resolve) => {
        this.resume = resolve;
      });
    }
    this.signal?.removeEventListener('abort', this.wake);
    this.signal?.throwIfAborted();
  }
}
