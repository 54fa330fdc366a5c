import { MAX_EXPANDED_BYTES } from '../../types/limits.js';
import { fileOfContent, PIECE_BYTES } from '../../types/memory-file.js';
import type { StoredFile, YieldToHost } from '../../types/platform.js';
import { RangeQueue } from '../files/range-queue.js';
import { isEncoded, lengthOf, placeOf, versionOf } from './headers.js';
import { type Answer, IS_IN_BROWSER, Remote, type RemoteOptions, Setback } from './remote.js';

/** The first request finds out how the server behaves. This much comes with it, for little more than the round trip. */
const HEAD_BYTES = 2 ** 13;
/** What `pieces` asks for at once. */
const STRIDE_BYTES = 2 ** 22;

export interface UrlOptions extends RemoteOptions {
  readonly yieldToHost: YieldToHost;
}

/** What the first answer showed of a file that can be read by ranges. */
interface Outline {
  readonly size: number;
  readonly version: string;
  /** Only a strong `ETag` promises the same bytes. A time of modification can hide a second change. */
  readonly strongTag?: string;
  readonly head: Uint8Array;
}

async function readBody(remote: Remote, answer: Answer): Promise<Blob> {
  const parts: Uint8Array[] = [];
  for (let size = 0; Math.max(size, lengthOf(answer) ?? 0) <= MAX_EXPANDED_BYTES; ) {
    const part = await answer.next();
    if (!part) return new Blob(parts as BlobPart[]);
    parts.push(part);
    size += part.length;
  }
  throw remote.error(`its server gives no ranges, and it is larger than ${MAX_EXPANDED_BYTES} bytes`, 'LIMIT');
}

function download(remote: Remote): Promise<StoredFile> {
  return remote.persist(async () => {
    const answer = await remote.send();
    return fileOfContent(await readBody(remote, answer).finally(answer.close));
  });
}

/** `Content-Length` is never hidden. A signed URL may be good for GET alone, whose body is then left unread. */
async function sizeByLength(remote: Remote, version: string): Promise<number | undefined> {
  const answer = await remote.send('0-', 'HEAD').catch(() => remote.send('0-'));
  answer.close();
  if (versionOf(answer) && version && versionOf(answer) !== version) throw remote.changed();
  // A server that shortens long ranges shows too small a size, so the last byte must be seen to be the last.
  const size = lengthOf(answer) ?? 0;
  if (size < HEAD_BYTES) return undefined;
  const last = await remote.send(`${size - 1}-${size}`);
  const isLast = last.status === 206 && (await readBody(remote, last).finally(last.close)).size === 1;
  last.close();
  return isLast ? size : undefined;
}

/** Gives the whole file if that came at once, and nothing if the server's ranges are of no use. */
async function probe(remote: Remote): Promise<Outline | StoredFile | undefined> {
  const answer = await remote.send(`0-${HEAD_BYTES - 1}`);
  try {
    if (answer.status === 200) return fileOfContent(await readBody(remote, answer));
    const place = placeOf(answer);
    // An empty file has no first byte to give.
    if (answer.status === 416 || isEncoded(answer) || place.start) return undefined;
    const body = await readBody(remote, answer);
    // Where `Content-Encoding` is hidden, it shows in a body of another length.
    if (body.size > HEAD_BYTES || body.size !== (lengthOf(answer) ?? body.size)) return undefined;
    const version = versionOf(answer);
    const size = place.size ?? (body.size < HEAD_BYTES ? body.size : await sizeByLength(remote, version));
    const strongTag = answer.header('etag')?.match(/^".*/)?.[0];
    return size === undefined
      ? undefined
      : { size, version, strongTag, head: new Uint8Array(await body.arrayBuffer()) };
  } finally {
    answer.close();
  }
}

class RangedFile implements StoredFile {
  readonly size: number;
  private readonly queue: RangeQueue;
  /** Takes over once the server has stopped giving ranges, as a cache in front of it may. */
  private whole?: Promise<StoredFile>;

  constructor(
    private readonly remote: Remote,
    private readonly outline: Outline,
    readonly version: string | undefined,
    yieldToHost: YieldToHost,
  ) {
    this.size = outline.size;
    this.queue = new RangeQueue((start, end) => this.fetchRange(start, end), yieldToHost);
  }

  async read(start: number, end: number): Promise<Uint8Array> {
    const { head } = this.outline;
    return end <= head.length || start === end ? head.subarray(start, end) : this.queue.read(start, end);
  }

  async *pieces(): AsyncGenerator<Uint8Array> {
    for (let start = 0; start < this.size; start += STRIDE_BYTES) {
      const bytes = await this.read(start, Math.min(start + STRIDE_BYTES, this.size));
      for (let at = 0; at < bytes.length; at += PIECE_BYTES) yield bytes.subarray(at, at + PIECE_BYTES);
    }
  }

  /** What a lost connection or a short answer left out is asked for again. */
  private async fetchRange(start: number, end: number): Promise<Uint8Array> {
    const { remote } = this;
    const bytes = new Uint8Array(end - start);
    let filled = 0;
    const fill = async (): Promise<void> => {
      if (this.whole || filled === bytes.length) return;
      const from = start + filled;
      const answer = await remote.send(`${from}-${end - 1}`);
      try {
        if (!this.isPart(answer, from)) return await this.keepWhole(answer);
        for (let part = await answer.next(); part; part = await answer.next()) {
          if (filled + part.length > bytes.length) throw remote.error('the server sent more than the range asked for');
          bytes.set(part, filled);
          filled += part.length;
        }
        if (start + filled === from) throw new Setback('the server sent an empty range');
      } finally {
        answer.close();
      }
    };
    while (filled < bytes.length && !this.whole) await remote.persist(fill);
    return this.whole ? (await this.whole).read(start, end) : bytes;
  }

  /** Throws unless the answer is of the version that was opened. */
  private isPart(answer: Answer, from: number): boolean {
    const { remote, outline } = this;
    const { start = from, size = this.size } = placeOf(answer);
    const version = versionOf(answer);
    if (answer.status === 416 || (version && outline.version && version !== outline.version)) throw remote.changed();
    if (answer.status !== 206 || isEncoded(answer)) return false;
    if (size !== this.size) throw remote.changed();
    if (start !== from) throw remote.error('the server sent another range than was asked for');
    return true;
  }

  private async keepWhole(answer: Answer): Promise<void> {
    const { remote } = this;
    if (this.whole) return;
    const loading = answer.status === 200 ? readBody(remote, answer).then(fileOfContent) : download(remote);
    this.whole = loading
      .catch((error: unknown) => (error instanceof Setback ? download(remote) : Promise.reject(error)))
      .then((file) => (file.size === this.size ? file : Promise.reject(remote.changed())));
    await this.whole.catch((error: unknown) => {
      this.whole = undefined;
      throw error;
    });
  }
}

/**
 * Opens a URL to be read by ranges. Reads that are asked for in one turn of the event loop are joined where they lie
 * close, and several requests run at once. If the server gives no ranges, the file is fetched once and held.
 * Every failure is a `MorselError` that names the file, or the reason of the signal.
 */
export async function openUrl(url: URL, options: UrlOptions): Promise<StoredFile> {
  const remote = new Remote(url, options);
  let failures = 0;
  const giveUpRanges = (error: unknown): undefined => {
    // A page sees only a connection that fails each time, when a range comes back compressed or its preflight is
    // refused.
    const isOfConnection = error instanceof Setback && error.cause !== undefined;
    if (IS_IN_BROWSER && isOfConnection && (failures++ > 0 || options.retries === 0)) return undefined;
    throw error;
  };
  const found = (await remote.persist(() => probe(remote).catch(giveUpRanges))) ?? (await download(remote));
  if (!('head' in found)) return found;
  // A name can be registered for another URL, whose tags are its own.
  return new RangedFile(remote, found, found.strongTag && `${url} ${found.strongTag}`, options.yieldToHost);
}
