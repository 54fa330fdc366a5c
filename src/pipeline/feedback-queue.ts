/** An entry moves down a level when its running time passes one of these limits. */
const LEVEL_LIMITS_MS = [2, 16, 128, 1024];
/** Each level gets this many times the running time of the one below, so that none starves. */
const LEVEL_SHARE_RATIO = 2;
/** More new entries than this are a burst, behind which a short query would wait for a slice of each. */
const MAX_ORDERLY_ENTRIES = 32;

interface Level<Entry> {
  readonly entries: Entry[];
  /** The running time that the level has had, weighted by its depth. */
  charged: number;
}

/** A multi-level feedback queue: it favours the entries that have run least, so a short query overtakes a long one. */
export class FeedbackQueue<Entry extends { usedMs: number }> {
  size = 0;
  private readonly levels: Level<Entry>[] = [...LEVEL_LIMITS_MS, Infinity].map(() => ({ entries: [], charged: 0 }));
  /** What the level that was last served had been charged. */
  private clock = 0;
  private takesNewest = false;

  put(entry: Entry): void {
    const level = this.levels[depthOf(entry.usedMs)];
    // A level that stood empty has earned no credit.
    if (level.entries.length === 0) level.charged = Math.max(level.charged, this.clock);
    level.entries.push(entry);
    this.size++;
  }

  take(): Entry | undefined {
    let next: Level<Entry> | undefined;
    for (const level of this.levels) {
      if (level.entries.length > 0 && (!next || level.charged < next.charged)) next = level;
    }
    if (!next) return undefined;
    this.clock = next.charged;
    this.size--;
    // A burst is served from both ends in turn, so that neither its oldest entry nor a latecomer starves.
    const isBurst = next === this.levels[0] && next.entries.length > MAX_ORDERLY_ENTRIES;
    if (isBurst) this.takesNewest = !this.takesNewest;
    return isBurst && this.takesNewest ? next.entries.pop() : next.entries.shift();
  }

  /** Accounts for the slice that an entry has had since it was taken. */
  charge(entry: Entry, milliseconds: number): void {
    const depth = depthOf(entry.usedMs);
    this.levels[depth].charged += milliseconds * LEVEL_SHARE_RATIO ** depth;
    entry.usedMs += milliseconds;
  }
}

function depthOf(usedMs: number): number {
  let depth = 0;
  while (depth < LEVEL_LIMITS_MS.length && usedMs >= LEVEL_LIMITS_MS[depth]) depth++;
  return depth;
}
