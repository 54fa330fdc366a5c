import { Pacer } from '../io/files/pacer.js';
import type { StoredFile, YieldToHost } from '../types/platform.js';
import type { Steps } from '../types/steps.js';
import type { Place } from './changes-format.js';
import type { Checksums } from './checksums.js';
import { corrupt } from './damage.js';
import { Limiter } from './limiter.js';

/** Images move in pieces of this size, each of which takes about a millisecond. */
export const PIECE_BYTES: number = 2 ** 21;
const MAX_READS_AT_ONCE = 32;

export type Source = Pick<StoredFile, 'size' | 'read'>;
export type PieceVisitor = (piece: Uint8Array, start: number) => Promise<void> | void;

/** Reads the extents of one file, and shares the calling thread with other work. */
export class ExtentReader {
  private readonly pacer: Pacer;
  private readonly reads = new Limiter(MAX_READS_AT_ONCE);
  private readonly computations = new Limiter(1);
  private readonly underWay = new Set<Promise<void>>();

  /** The signal stops the loads, when the database closes. */
  constructor(
    /** How messages name the file. */
    readonly name: string,
    readonly source: Source,
    readonly checksums: Checksums,
    private readonly signal: AbortSignal,
    yieldToHost: YieldToHost,
  ) {
    this.pacer = new Pacer(signal, yieldToHost);
  }

  /** Lets the event loop turn now and then. It fails once the signal has fired. */
  readonly pause: () => Promise<void> = (): Promise<void> => this.pacer.untilReady();

  /** The pieces can be trusted only once this has resolved. `label` says what they are, for the error. */
  read(place: Place, label: string, visit: PieceVisitor): Promise<void> {
    const reading = this.reads.run(async () => {
      if (place instanceof Uint8Array) return visit(place, 0);
      const { position, length } = place;
      const addPiece = this.checksums.start();
      let checksum = 0n;
      for (let start = 0; start < length; start += PIECE_BYTES) {
        this.signal.throwIfAborted();
        const piece = await this.source.read(position + start, position + Math.min(length, start + PIECE_BYTES));
        checksum = addPiece(piece);
        await visit(piece, start);
        await this.pause();
      }
      if (checksum !== place.checksum)
        throw corrupt(this.name, `${label}, at byte ${position}, has the wrong checksum`);
    });
    this.underWay.add(reading);
    return reading.finally(() => this.underWay.delete(reading));
  }

  /** Resolves once the reads that have been asked for so far have ended, however they did. */
  async afterReads(): Promise<void> {
    await Promise.allSettled(this.underWay);
  }

  /** Runs the steps once earlier ones are done, so that all of them together pause as often as one would. */
  compute<Result>(steps: Steps<Result>): Promise<Result> {
    return this.computations.run(async () => {
      for (let step = steps.next(); ; step = steps.next()) {
        if (step.done) return step.value;
        await this.pause();
      }
    });
  }
}
