// A trip through Node's pool of threads costs the calling thread several times what a call that the system answers from
// its caches does, and a glob makes thousands. So while the file system proves quick, short calls are made in place.

/** What a call may take without counting as a delay. */
const QUICK_MS = 0.1;
/** Once delays add up to this, calls go to the pool for a while. */
const MAX_DELAY_MS = 4;
/** No call counts for more, since one alone may only have met a busy processor. */
const MAX_CHARGE_MS = 1.5;
/** That while is so many times as long as the delays. */
const REST_FACTOR = 20;
/** After so long without an answer the file system may be stalled or asleep, and the next call goes to the pool. */
const TRUST_MS = 100;

/** Chooses between the two forms of a call, by how the last ones went. */
export class QuickCalls {
  private delayMs = 0;
  private restEnd = 0;
  private trustEnd = 0;

  constructor(private readonly clock: () => number = () => performance.now()) {}

  async call<Result>(inPlace: () => Result, inPool: () => Promise<Result>): Promise<Result> {
    const start = this.clock();
    const isInPlace = start >= this.restEnd && start < this.trustEnd;
    try {
      return isInPlace ? inPlace() : await inPool();
    } finally {
      const end = this.clock();
      this.trustEnd = end + TRUST_MS;
      if (isInPlace) this.charge(start, end);
    }
  }

  private charge(start: number, end: number): void {
    this.delayMs = Math.max(this.delayMs + Math.min(end - start - QUICK_MS, MAX_CHARGE_MS), 0);
    if (this.delayMs < MAX_DELAY_MS) return;
    this.restEnd = end + Math.max(this.delayMs, end - start) * REST_FACTOR;
    this.delayMs = 0;
  }
}

export const quickCalls: QuickCalls = new QuickCalls();
