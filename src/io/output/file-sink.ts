import type { NewFile } from '../../types/platform.js';
import type { Chunk } from '../../wasm/chunk.js';
import type { Scratch } from '../../wasm/scratch.js';
import type { Pacer } from '../files/pacer.js';
import type { FormatWriter } from './format-writer.js';

/** How many chunks the query may be ahead of the file. More would only take memory. */
const MAX_WAITING = 8;

/** Compresses on the way. A failure to write cancels the stream, and so reaches whoever feeds it. */
export function gzipped(file: NewFile): NewFile {
  const { readable, writable } = new CompressionStream('gzip');
  const writer = writable.getWriter();
  const written = readable.pipeTo(new WritableStream({ write: (bytes) => file.write(bytes) }));
  written.catch(() => {});
  return {
    write: (bytes) => writer.write(bytes as Uint8Array<ArrayBuffer>).catch(() => written),
    commit: () => Promise.all([written, writer.close().catch(() => written)]).then(() => file.commit()),
    discard: () => Promise.allSettled([writer.abort(), written]).then(() => file.discard()),
  };
}

/** Takes a query's rows, and holds the query up while the file is behind. */
export class FileSink {
  rowCount = 0;
  private waiting = 0;
  private written: Promise<void> = Promise.resolve();
  private failure?: { readonly error: unknown };
  private wake?: () => void;

  constructor(
    private readonly writer: FormatWriter,
    private readonly file: NewFile,
    private readonly pacer: Pacer,
  ) {}

  get isFull(): boolean {
    return this.waiting >= MAX_WAITING;
  }

  attach(wake: () => void): void {
    this.wake = wake;
  }

  append(chunk: Chunk, scratch: Scratch): void {
    if (this.failure) throw this.failure.error;
    this.rowCount += chunk.rowCount;
    this.enqueue(this.writer.append(chunk, scratch));
  }

  /** Writes the rest. The file is then ready to commit. */
  async finish(): Promise<void> {
    this.enqueue(this.writer.finish());
    await this.written;
    if (this.failure) throw this.failure.error;
  }

  async discard(): Promise<void> {
    this.failure ??= { error: undefined };
    await this.written;
    await this.file.discard();
  }

  private enqueue(pieces: Iterable<Uint8Array>): void {
    this.waiting++;
    this.written = this.written.then(async () => {
      try {
        for (const bytes of this.failure ? [] : pieces) {
          await this.file.write(bytes);
          await this.pacer.untilReady();
          if (this.failure) break;
        }
      } catch (error) {
        this.failure ??= { error };
      }
      if (this.waiting-- === MAX_WAITING) this.wake?.();
    });
  }
}
