import type { Cells, RowSource } from './cells.js';

/** So many rows are read on each side of those that are wanted. */
const MARGIN = 60;

/** Holds the rows around those in view. It reads one range at a time, so fast scrolling leaves no queue of reads. */
export class RowCache {
  private start = 0;
  private end = 0;
  private rows: Cells[] = [];
  private reading?: Promise<void>;

  constructor(readonly source: RowSource) {}

  /** The rows, if they are held. */
  get(start: number, count: number): Cells[] | undefined {
    if (start < this.start || Math.min(start + count, this.source.rowCount) > this.end) return undefined;
    return this.rows.slice(start - this.start, start - this.start + count);
  }

  /** Reads the rows, or waits for the read that is under way. So ask `get` again afterwards. */
  load(start: number, count: number): Promise<void> {
    this.reading ??= this.read(Math.max(0, start - MARGIN), count + 2 * MARGIN).finally(() => {
      this.reading = undefined;
    });
    return this.reading;
  }

  private async read(start: number, count: number): Promise<void> {
    this.rows = await this.source.read(start, count);
    this.start = start;
    this.end = start + count;
  }
}
