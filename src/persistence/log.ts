import type { Changes } from './changes-format.js';
import type { Checksums } from './checksums.js';
import { ByteWriter } from './codec.js';
import type { GuardedDisk } from './guarded-disk.js';
import type { Header } from './header.js';
import { encodeRecord } from './log-records.js';

/** A record for whose flush nobody waits gets it after this long. */
const FLUSH_DELAY_MS = 200;

/** The log of one generation, from its start. */
export class Log {
  /** Each record is put together here, since a new buffer would be dear beside a small commit. */
  private readonly draft = new ByteWriter();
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

  /** The next record, if the log can take it. Its bytes hold until the next call. */
  recordOf(changes: Changes): Uint8Array | undefined {
    const { recordCount: sequence, flushedCount, header } = this;
    const record = encodeRecord({ sequence, flushedCount }, changes, header.salt, this.checksums, this.draft);
    return this.isSound && this.end + record.length <= header.log.length ? record : undefined;
  }

  async append(record: Uint8Array, waitsForFlush: boolean): Promise<void> {
    const { disk } = this;
    const position = this.header.log.position + this.end;
    // A whole flush is needed for earlier records that have had none, and at first for the header's second copy.
    const isThrough = waitsForFlush && this.recordCount > 0 && this.flushedCount === this.recordCount;
    this.hasFailed = true;
    await (isThrough ? disk.writeThrough(position, record) : disk.write(position, record));
    this.end += record.length;
    this.recordCount++;
    if (isThrough) this.flushedCount = this.recordCount;
    else if (waitsForFlush) await this.flush();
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
