import { MorselError } from '../../types/errors.js';
import type { KeyUse } from '../files/key-use.js';
import type { Source } from '../files/source.js';
import type { TextOptions } from './text-options.js';

export interface TextFile {
  readonly path: string;
  readonly options: TextOptions;
  readonly source: Pick<Source, 'totalBytes' | 'pieces' | 'tail' | 'error'>;
  readonly textColumns?: ReadonlySet<string>;
  readonly keyUse?: KeyUse;
}

/** A file's text as UTF-8, read one piece ahead. */
export class PieceReader {
  /** The bytes of the file up to the last piece that was taken. */
  bytesRead = 0;
  readonly totalBytes?: number;
  private bytesFetched = 0;
  private readonly pieces: AsyncGenerator<Uint8Array, undefined>;
  /** The first piece is empty, so that the file is opened only when it is wanted. */
  private ahead?: () => Uint8Array | undefined = () => new Uint8Array();
  private isClosed = false;

  constructor(
    readonly file: TextFile,
    private readonly wake: () => void,
  ) {
    this.totalBytes = file.source.totalBytes;
    this.pieces = this.readPieces();
  }

  get isReady(): boolean {
    return this.ahead !== undefined;
  }

  /** Call this only when a piece is ready. Gives nothing at the end of the file. */
  take(): Uint8Array | undefined {
    const piece = this.ahead?.();
    this.bytesRead = this.bytesFetched;
    if (piece) this.fetch();
    return piece;
  }

  close(): void {
    this.isClosed = true;
    // Nobody is left to hear of a failure to close.
    this.pieces.return(undefined).catch(() => {});
  }

  private async fetch(): Promise<void> {
    this.ahead = undefined;
    try {
      const { value } = await this.pieces.next();
      this.ahead = () => value;
    } catch (error) {
      this.ahead = () => {
        throw error;
      };
    }
    if (!this.isClosed) this.wake();
  }

  private async *readPieces(): AsyncGenerator<Uint8Array, undefined> {
    const { source } = this.file;
    const { encoding = 'utf-8' } = this.file.options;
    const decoder = encoding === 'utf-8' ? undefined : new TextDecoder(encoding, { fatal: true });
    for await (const { bytes, bytesRead } of source.pieces()) {
      this.bytesFetched = bytesRead;
      yield decoder ? this.transcode(decoder, bytes) : bytes;
    }
    if (decoder) yield this.transcode(decoder);
  }

  private transcode(decoder: TextDecoder, piece?: Uint8Array): Uint8Array {
    try {
      return new TextEncoder().encode(decoder.decode(piece, { stream: piece !== undefined }));
    } catch (cause) {
      const problem = `its first ${this.bytesFetched} bytes are not all ${decoder.encoding}. Check the option encoding`;
      throw new MorselError('IO', `${this.file.path}: ${problem}`, { cause });
    }
  }
}
