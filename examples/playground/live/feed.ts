import type { Database } from 'morseldb';
import { randomTrades } from './market.js';
import type { Meter } from './meter.js';

const COMMIT_EVERY_MS = 20;
/** A commit makes up for no more time than this. A machine that cannot keep up shows a lower rate, and no backlog. */
const MAX_CATCH_UP_MS = 100;

/** Gives a query the column `version`: how many of the feed's commits its result has in it. */
export function withVersion(sql: string): string {
  return `SELECT *, (SELECT commits FROM feed) AS version FROM (${sql})`;
}

/** Upserts trades into `positions` at a steady rate, and counts its commits in the table `feed`. */
export class Feed {
  /** Upserts a second. */
  rate = 0;
  private commits = 0;
  private timer?: number;
  private writing?: Promise<void>;
  /** The trades up to this time have been written. */
  private writtenUntil = 0;

  private constructor(
    private readonly db: Database,
    private readonly meter: Meter,
    private readonly onError: (error: unknown) => void,
  ) {}

  static async create(db: Database, meter: Meter, onError: (error: unknown) => void): Promise<Feed> {
    await db.exec('CREATE TABLE feed AS SELECT 0 AS commits');
    return new Feed(db, meter, onError);
  }

  start(): void {
    if (this.timer !== undefined) return;
    this.writtenUntil = performance.now();
    this.timer = window.setInterval(() => this.writeIfIdle(), COMMIT_EVERY_MS);
  }

  /** It resolves to the number of the last commit, once the one under way has ended. */
  async stop(): Promise<number> {
    clearInterval(this.timer);
    this.timer = undefined;
    await this.writing;
    return this.commits;
  }

  private writeIfIdle(): void {
    this.writing ??= this.write()
      .catch(this.onError)
      .finally(() => {
        this.writing = undefined;
      });
  }

  private async write(): Promise<void> {
    const now = performance.now();
    const since = Math.max(this.writtenUntil, now - MAX_CATCH_UP_MS);
    const count = Math.floor(((now - since) * this.rate) / 1000);
    if (count === 0) return;
    this.writtenUntil = since + (1000 * count) / this.rate;
    const version = this.commits + 1;
    const { changes } = await this.db.transaction(async (tx) => {
      const written = await tx.insert('positions', randomTrades(count), { onConflict: 'replace' });
      await tx.exec('UPDATE feed SET commits = ?', [version]);
      this.meter.committing(version);
      return written;
    });
    this.commits = version;
    this.meter.upserted(changes);
  }
}
