import { PIECE_BYTES } from '../../types/memory-file.js';
import type { StreamedFile } from '../files/source.js';
import { isEncoded, lengthOf, placeOf, versionOf } from './headers.js';
import { type Answer, Remote, type RemoteOptions, Setback } from './remote.js';

/** The start of every file is kept, since that is read once more than the rest, to find its layout. */
const MIN_KEPT_BYTES = PIECE_BYTES;

/** What the streams of one statement may still keep between them. */
export interface Allowance {
  bytes: number;
}

/** A place in the file, with a hash of all that comes before it. Only a file without a version is hashed. */
interface Mark {
  readonly offset: number;
  readonly hash: number;
}

const START: Mark = { offset: 0, hash: 0 };

/** The step of FNV-1a, which gives the same hash however the bytes are cut into parts. */
function hashOn(hash: number, bytes: Uint8Array): number {
  let next = hash;
  for (let at = 0; at < bytes.length; at++) next = Math.imul(next ^ bytes[at], 0x01000193);
  return next;
}

/**
 * A text is read once for its types and once for its rows. So its start is kept as it arrives, and a file that fits the
 * allowance costs one request. The rest of a larger one is fetched for each reading, and no faster than it is read.
 */
class UrlStream implements StreamedFile {
  private totalBytes?: number;
  private readonly kept: Uint8Array[] = [];
  private keptEnd = START;
  private end?: Mark;
  private version?: string;
  /** Whether offsets in what `fetch` gives are those of the server's ranges. */
  private isResumable = false;
  /** Settles when more has been kept. It is gone once no more will be. */
  private arrival?: Promise<void>;

  constructor(private readonly remote: Remote) {}

  get size(): number {
    return this.totalBytes ?? this.keptEnd.offset;
  }

  get mayBeLonger(): boolean {
    return this.totalBytes === undefined;
  }

  /**
   * Resolves at the first bytes, and goes on by itself. A response that waited for its reader would hold one of the few
   * connections that a browser has for a host.
   */
  keepStart(allowance: Allowance): Promise<void> {
    const parts = this.partsFrom(START);
    const keepNext = async (): Promise<void> => {
      const { value } = await parts.next();
      this.arrival = undefined;
      if (!value) return;
      this.kept.push(value.bytes);
      this.keptEnd = value.end;
      allowance.bytes -= value.bytes.length;
      const bytesLeft = this.size - value.end.offset;
      if (value.end.offset >= MIN_KEPT_BYTES && bytesLeft > allowance.bytes) return void parts.return(undefined);
      this.arrival = keepNext();
      // A failure is for the reader that comes this far.
      this.arrival.catch(() => {});
    };
    return keepNext();
  }

  async *pieces(): AsyncGenerator<Uint8Array> {
    for (let next = 0; next < this.kept.length || this.arrival; ) {
      if (next < this.kept.length) yield this.kept[next++];
      else await this.arrival;
    }
    if (this.keptEnd.offset === this.end?.offset) return;
    for await (const { bytes } of this.partsFrom(this.keptEnd)) yield bytes;
  }

  /** After a lost connection it goes on where it was, by a range or else by passing over what it has given. */
  private async *partsFrom(start: Mark): AsyncGenerator<{ bytes: Uint8Array; end: Mark }, undefined> {
    const { remote } = this;
    let given = start;
    for (let failures = 0; given.offset === 0 || given.offset !== this.totalBytes; failures++) {
      let answer: Answer | undefined;
      try {
        answer = await remote.send(given.offset > 0 && this.isResumable ? `${given.offset}-` : undefined);
        let seen = this.startOf(answer, given);
        for (let part = await answer.next(); part; part = await answer.next()) {
          while (part.length > 0) {
            const isNew = seen.offset === given.offset;
            const bytes = part.subarray(0, isNew ? PIECE_BYTES : given.offset - seen.offset);
            part = part.subarray(bytes.length);
            seen = { offset: seen.offset + bytes.length, hash: this.version ? 0 : hashOn(seen.hash, bytes) };
            if (seen.offset === given.offset && seen.hash !== given.hash) throw remote.changed();
            if (!isNew) continue;
            [given, failures] = [seen, 0];
            yield { bytes, end: seen };
          }
        }
        if (answer.status === 206 && seen.offset < this.size) throw new Setback('the server sent too short a range');
        if (seen.offset < given.offset) throw remote.changed();
        break;
      } catch (error) {
        answer?.close();
        await remote.recoverFrom(error, failures);
      } finally {
        answer?.close();
      }
    }
    this.end ??= given;
    this.totalBytes ??= given.offset;
    if (given.offset !== this.totalBytes || given.hash !== this.end.hash) throw remote.changed();
  }

  /** Where the answer's body starts. Throws unless it is of the version that was opened. */
  private startOf(answer: Answer, wanted: Mark): Mark {
    if (this.version === undefined) {
      this.version = versionOf(answer);
      this.totalBytes = isEncoded(answer) || answer.mayHideHeaders ? undefined : lengthOf(answer);
      this.isResumable = this.version !== '' && this.totalBytes !== undefined;
    }
    if (answer.status === 416 || (this.version && versionOf(answer) !== this.version)) throw this.remote.changed();
    if (answer.status !== 206) return START;
    const { start, size = this.size } = placeOf(answer);
    this.isResumable = start === wanted.offset && !isEncoded(answer);
    if (!this.isResumable) throw new Setback('the server sent another range than was asked for');
    if (size !== this.size) throw this.remote.changed();
    return wanted;
  }
}

/** Opens a URL to be read from start to end, which lets the server compress it. Only the signal stops it for certain. */
export async function streamUrl(url: URL, options: RemoteOptions, allowance: Allowance): Promise<StreamedFile> {
  const stream = new UrlStream(new Remote(url, options));
  await stream.keepStart(allowance);
  return stream;
}
