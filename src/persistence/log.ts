import type { Checksums } from './checksums.js';
import { ByteWriter } from './codec.js';
import type { GuardedDisk } from './guarded-disk.js';
import type { Header } from './header.js';
import { encodeRecord, recordBytesFor } from './log-records.js';

/** A record for whose flush nobody waits gets it after this long. */
const FLUSH_DELAY_MS = 200;

/** The log of one generation, from its start. */
export class Log {
  /** The changes of each record are put together here, since a new buffer would be dear beside a small commit. */
  readonly draft: ByteWriter = new ByteWriter();
  private end = 0;
  private recordCount = 0;
  private flushedCount = 0;
  private hasFailed = false;
  private timer?: ReturnType<typeof setTimeout>;
  private readonly failedBefore: number;

  constructor(
    private readonly disk: GuardedDisk,
    private readonly header: Header,
    private readonly checksums: Checksums,
  ) {
    this.failedBefore = disk.failedFlushCount;
  }

  /** After a failure nobody knows how the log ends on the disk, so it takes no more. */
  get isSound(): boolean {
    return !this.hasFailed && this.disk.failedFlushCount === this.failedBefore;
  }

  hasRoomFor(changes: Uint8Array): boolean {
    return this.isSound && this.end + recordBytesFor(changes) <= this.header.log.length;
  }

  async append(changes: Uint8Array, waitsForFlush: boolean): Promise<void> {
    const { recordCount: sequence, flushedCount, header } = this;
    const record = encodeRecord({ sequence, flushedCount, changes }, header.salt, this.checksums);
    this.hasFailed = true;
    await this.disk.write(header.log.position + this.end, record);
    this.end += record.length;
    this.recordCount++;
    if (waitsForFlush) await this.flush();
    // A failure shows at the next commit, which is then a checkpoint.
    else this.timer ??= setTimeout(() => this.flush().catch(() => {}), FLUSH_DELAY_MS);
    this.hasFailed = false;
  }

  async flush(): Promise<void> {
    const { recordCount } = this;
    this.stopTimer();
    if (this.flushedCount < recordCount) await this.disk.flush(this.failedBefore);
    this.flushedCount = recordCount;
  }

  stopTimer(): void {
    clearTimeout(this.timer);
    this.timer = undefined;
  }
}
