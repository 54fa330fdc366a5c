import { MorselError } from '../types/errors.js';
import type { Disk } from '../types/platform.js';
import { Limiter } from './limiter.js';

/** A disk that several tasks can write to at once, none of which is misled by what happens to another. */
export class GuardedDisk {
  /** After a flush has failed, a later one that succeeds says nothing of what was written before. */
  failedFlushCount = 0;
  private size: number;
  private readonly flushes = new Limiter(1);
  private truncation?: Promise<void>;
  private readonly failFlush = (error: unknown): never => {
    this.failedFlushCount++;
    throw error;
  };

  constructor(private readonly disk: Disk) {
    this.size = disk.size;
  }

  write(position: number, bytes: Uint8Array): Promise<void> {
    // A truncation that is under way could otherwise overtake the write, and cut it off.
    if (this.truncation) return this.truncation.then(() => this.write(position, bytes));
    this.size = Math.max(this.size, position + bytes.length);
    return this.disk.write(position, bytes);
  }

  /** `failedBefore` is the `failedFlushCount` from before the first of the writes that must last. */
  flush(failedBefore: number): Promise<void> {
    return this.flushes.run(async () => {
      if (this.failedFlushCount > failedBefore) throw new MorselError('IO', 'The disk has failed to flush a write');
      await this.disk.flush().catch(this.failFlush);
    });
  }

  /** A write that is durable when it resolves. It must not make the file longer. */
  writeThrough(position: number, bytes: Uint8Array): Promise<void> {
    const { disk, failedFlushCount } = this;
    return (
      disk.writeThrough?.(position, bytes).catch(this.failFlush) ??
      this.write(position, bytes).then(() => this.flush(failedFlushCount))
    );
  }

  /** A file that stays longer than it need be is as good, so this never fails. */
  async truncate(size: number): Promise<void> {
    if (size >= this.size || this.truncation) return;
    this.size = size;
    this.truncation = this.disk.resize(size).catch(() => {});
    await this.truncation;
    this.truncation = undefined;
  }
}
