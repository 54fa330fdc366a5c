import type { StoredFile } from './platform.js';

/** Large enough that a read's round trip is lost in parsing it, and small enough to stay in the second-level cache. */
export const PIECE_BYTES: number = 2 ** 18;

/** The content is not copied. */
export function fileOfContent(content: Uint8Array | Blob): StoredFile {
  const size = 'size' in content ? content.size : content.length;
  const read = async (start: number, end: number): Promise<Uint8Array> =>
    'size' in content ? new Uint8Array(await content.slice(start, end).arrayBuffer()) : content.subarray(start, end);
  return {
    size,
    read,
    async *pieces(): AsyncGenerator<Uint8Array> {
      for (let start = 0; start < size; start += PIECE_BYTES) yield read(start, Math.min(start + PIECE_BYTES, size));
    },
  };
}
