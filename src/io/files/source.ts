import { harmless } from '../../sql/source-error.js';
import { type ErrorCode, MorselError } from '../../types/errors.js';
import { ExpansionError, MAX_EXPANDED_BYTES } from '../../types/limits.js';
import { fileOfContent } from '../../types/memory-file.js';
import type { StoredFile } from '../../types/platform.js';
import { gunzip, startsAsGzip } from './gunzip.js';
import type { Pacer } from './pacer.js';

export interface Piece {
  readonly bytes: Uint8Array;
  /** How much of the stored file has been read by now. */
  readonly bytesRead: number;
}

/** A file that can only be read from its start. */
export interface StreamedFile extends Pick<StoredFile, 'pieces'> {
  /** While `mayBeLonger` is true, this is only what has arrived. It is 0 only for an empty file. */
  readonly size: number;
  readonly mayBeLonger?: boolean;
}

/** A decoder that does not know its file's name throws this. The message is what is not supported. */
export class UnsupportedError extends Error {}

/** Whatever goes wrong with a file is a `MorselError` that names it. */
export class NamedFile {
  constructor(readonly name: string) {}

  error(code: ErrorCode, problem: string, cause?: unknown): MorselError {
    return new MorselError(code, harmless(`${this.name}: ${problem}`), { cause });
  }

  /** Turns what a library or the host threw into an error that names the file. */
  blame(cause: unknown, problem: string): MorselError {
    if (cause instanceof ExpansionError) return this.error('LIMIT', cause.message);
    if (cause instanceof UnsupportedError) return this.error('UNSUPPORTED', `${cause.message} is not supported`);
    if (cause instanceof MorselError) return cause;
    // A trap is the engine's fault, and the heap must be inspected after it.
    if (cause instanceof WebAssembly.RuntimeError) throw cause;
    return this.error('IO', `${problem} (${cause instanceof Error ? cause.message : cause})`, cause);
  }
}

/** One file that a statement reads, behind any gzip. */
export class Source extends NamedFile {
  /** The size of the file as it is stored, before any decompression. */
  readonly size: number;

  /** `fullName` has the query of a URL too, which `name` leaves out. */
  constructor(
    name: string,
    private readonly stored: StoredFile | StreamedFile,
    private readonly mayBeGzipped: boolean = false,
    readonly fullName: string = name,
  ) {
    super(name);
    this.size = stored.size;
  }

  /** The size, if that is known for certain. */
  get totalBytes(): number | undefined {
    const stored: StreamedFile = this.stored;
    return stored.mayBeLonger ? undefined : stored.size;
  }

  /** Reads the file from its start, in pieces of at most `PIECE_BYTES`. Leaving the iteration early closes the file. */
  async *pieces(): AsyncGenerator<Piece, undefined> {
    let bytesRead = 0;
    async function* counted(stored: StreamedFile): AsyncGenerator<Uint8Array, undefined> {
      bytesRead = 0;
      for await (const bytes of stored.pieces()) {
        bytesRead += bytes.length;
        yield bytes;
      }
    }
    const stored = counted(this.stored);
    let isGzipped = false;
    try {
      const { value: first } = await stored.next();
      if (!first) return;
      isGzipped = this.mayBeGzipped && startsAsGzip(first);
      const all = preceded(first, stored);
      for await (const bytes of isGzipped ? gunzip(all, () => counted(this.stored)) : all) yield { bytes, bytesRead };
    } catch (cause) {
      throw this.blame(cause, isGzipped ? 'cannot be read as gzip' : 'cannot be read');
    }
  }

  /** The first bytes, behind any gzip. */
  async head(length: number): Promise<Uint8Array> {
    const head: number[] = [];
    for await (const { bytes } of this.pieces())
      if (head.push(...bytes.subarray(0, length - head.length)) === length) break;
    return Uint8Array.from(head);
  }

  /** The last bytes, if they can be had without reading all the others. */
  async tail(length: number): Promise<Uint8Array | undefined> {
    return (await this.inPlace())?.read(Math.max(this.size - length, 0), this.size);
  }

  /**
   * Gives random access, for a format that is not read from start to end. A gzipped file must be held whole for that.
   */
  async seekable(pacer: Pacer): Promise<StoredFile> {
    const inPlace = await this.inPlace();
    if (inPlace) return inPlace;
    const parts: Uint8Array[] = [];
    let size = 0;
    for await (const { bytes } of this.pieces()) {
      size += bytes.length;
      if (size > MAX_EXPANDED_BYTES) throw this.error('LIMIT', new ExpansionError().message);
      parts.push(bytes);
      await pacer.untilReady();
    }
    return fileOfContent(new Blob(parts as BlobPart[]));
  }

  /** The stored file, if that is the content itself and can be read at any place. */
  private async inPlace(): Promise<StoredFile | undefined> {
    const { stored } = this;
    if (!('read' in stored)) return undefined;
    return this.mayBeGzipped && startsAsGzip(await stored.read(0, Math.min(2, this.size))) ? undefined : stored;
  }
}

async function* preceded(first: Uint8Array, rest: AsyncGenerator<Uint8Array, undefined>): AsyncGenerator<Uint8Array> {
  try {
    yield first;
    yield* rest;
  } finally {
    await rest.return(undefined);
  }
}
