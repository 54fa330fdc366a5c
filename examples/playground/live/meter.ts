/** What happened since the reading before. */
export interface Reading {
  readonly upsertsPerSecond: number;
  readonly framesPerSecond: number;
  /** From the start of a commit to the end of the frame that showed it, in ms. It is absent if none was shown. */
  readonly latency?: { readonly median: number; readonly worst: number };
}

/** Measures the board by the clock. It knows nothing of the rate that was asked for. */
export class Meter {
  private since = performance.now();
  private upserts = 0;
  private frames = 0;
  private latencies: number[] = [];
  /** When each commit began that is not on screen yet. */
  private readonly unseen = new Map<number, number>();

  constructor() {
    const countFrame = (): void => {
      this.frames++;
      requestAnimationFrame(countFrame);
    };
    requestAnimationFrame(countFrame);
  }

  committing(version: number): void {
    this.unseen.set(version, performance.now());
  }

  /** `rows` is the count that the engine gave. */
  upserted(rows: number): void {
    this.upserts += rows;
  }

  /** One frame can show several commits, and each of them is timed. */
  shown(newest: number): void {
    const now = performance.now();
    for (const [version, began] of this.unseen) {
      if (version > newest) break;
      this.latencies.push(now - began);
      this.unseen.delete(version);
    }
  }

  /** Gives a reading, and starts the next. */
  read(): Reading {
    const { since, upserts, frames } = this;
    const sorted = this.latencies.toSorted((one, other) => one - other);
    this.since = performance.now();
    this.upserts = this.frames = 0;
    this.latencies = [];
    const seconds = (this.since - since) / 1000;
    const latency = { median: sorted[Math.floor(sorted.length / 2)], worst: sorted[sorted.length - 1] };
    return {
      upsertsPerSecond: upserts / seconds,
      framesPerSecond: frames / seconds,
      latency: sorted.length > 0 ? latency : undefined,
    };
  }
}
