import type { StoredFile, YieldToHost } from '../../types/platform.js';

/** A gap this small costs less than the headers and the wait of another request. */
const MAX_GAP_BYTES = 2 ** 14;
/** Joining stops here, so that the first reader need not wait long, and large reads go side by side. */
const MAX_JOINED_BYTES = 2 ** 22;
/** This is the number of connections that a browser opens to one host. */
const MAX_REQUESTS = 6;

interface Wanted {
  readonly start: number;
  readonly end: number;
  resolve(bytes: Uint8Array): void;
  reject(error: unknown): void;
}

/** Joins the close ranges that are asked for in one turn of the event loop, and fetches several at once. */
export class RangeQueue {
  private asked: Wanted[] = [];
  /** The reads of each request that has yet to be sent. */
  private readonly waiting: { readonly start: number; end: number; readonly reads: Wanted[] }[] = [];
  private running = 0;

  constructor(
    private readonly fetchRange: (start: number, end: number) => Promise<Uint8Array>,
    private readonly yieldToHost: YieldToHost,
  ) {}

  read(start: number, end: number): Promise<Uint8Array> {
    return new Promise((resolve, reject) => {
      if (this.asked.push({ start, end, resolve, reject }) === 1) this.yieldToHost(() => this.join());
    });
  }

  private join(): void {
    const { waiting } = this;
    let last: (typeof waiting)[number] | undefined;
    for (const read of this.asked.sort((left, right) => left.start - right.start)) {
      const isClose = last && read.start <= last.end + MAX_GAP_BYTES && read.end <= last.start + MAX_JOINED_BYTES;
      if (!last || !(isClose || read.end <= last.end)) {
        last = { start: read.start, end: read.end, reads: [] };
        waiting.push(last);
      }
      last.end = Math.max(last.end, read.end);
      last.reads.push(read);
    }
    this.asked = [];
    for (let free = MAX_REQUESTS - this.running; free > 0; free--) this.work();
  }

  private async work(): Promise<void> {
    this.running++;
    for (let request = this.waiting.shift(); request; request = this.waiting.shift()) {
      const { start, end, reads } = request;
      try {
        const bytes = await this.fetchRange(start, end);
        for (const read of reads) read.resolve(bytes.subarray(read.start - start, read.end - start));
      } catch (error) {
        for (const read of reads) read.reject(error);
      }
    }
    this.running--;
  }
}

/** The same file, for a reader that asks for many small ranges without waiting in between. */
export function joiningReads(file: StoredFile): StoredFile {
  const queue = new RangeQueue(
    (start, end) => file.read(start, end),
    (task) => queueMicrotask(task),
  );
  return { size: file.size, pieces: () => file.pieces(), read: (start, end) => queue.read(start, end) };
}
