import type { Decompress } from '../types/host-codecs.js';

/** Importing zlib takes a millisecond, which few programs should pay. */
export async function loadNodeBrotli(): Promise<Decompress> {
  const { brotliDecompressSync, constants } = await import('node:zlib');
  // With a byte to spare, the content comes in one buffer.
  return (data, size) =>
    brotliDecompressSync(data, { maxOutputLength: size, chunkSize: Math.max(size + 1, constants.Z_MIN_CHUNK) });
}
