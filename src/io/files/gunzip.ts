import { MorselError } from '../../types/errors.js';

/** Opens the same bytes anew. */
type Opener = () => AsyncIterable<Uint8Array>;

/** No text starts with the first of these bytes, so that one is enough if a stream has given no more. */
export function startsAsGzip(bytes: Uint8Array): boolean {
  return bytes[0] === 0x1f && (bytes[1] ?? 0x8b) === 0x8b;
}

/** Node's stream takes thousands of pieces ahead of its reader, so each is written only when the last was consumed. */
async function* inflated(pieces: AsyncIterable<Uint8Array>): AsyncGenerator<Uint8Array, undefined> {
  const { readable, writable } = new DecompressionStream('gzip');
  const writer = writable.getWriter();
  const feed = async (): Promise<void> => {
    // The copy is because browsers refuse a view of shared memory.
    for await (const piece of pieces) await writer.write(piece.slice());
    await writer.close();
  };
  let failure: unknown;
  // A failure of either side also ends the other, and comes out of the reading below.
  feed()
    .catch((error: unknown) => {
      failure = error;
      return writer.abort(error);
    })
    .catch(() => {});
  const reader = readable.getReader();
  try {
    for (let next = await reader.read(); !next.done; next = await reader.read()) yield next.value;
  } catch (error) {
    throw failure instanceof MorselError ? failure : error;
  } finally {
    reader.cancel().catch(() => {});
  }
}

/**
 * Browsers take what follows the first member of a gzip file for junk. So after a failure any further members are looked
 * for, and each is given to the host by itself.
 */
export async function* gunzip(
  pieces: AsyncIterable<Uint8Array>,
  reopen: Opener,
): AsyncGenerator<Uint8Array, undefined> {
  let given = 0;
  try {
    for await (const bytes of inflated(pieces)) {
      given += bytes.length;
      yield bytes;
    }
  } catch (error) {
    if (error instanceof MorselError) throw error;
    const { membersOf } = await import('./gzip-members.js');
    for await (const member of membersOf(reopen())) {
      for await (const bytes of inflated(member)) {
        if (given < bytes.length) yield bytes.subarray(Math.max(given, 0));
        given -= bytes.length;
      }
    }
  }
}
