import { type Decompress, hostCodecs } from '../../types/host-codecs.js';
import type { Codec } from './codec.js';
import { damagedData, type Expander, type Span } from './expander.js';

/** RFC 7932 gives windows of 18 to 24 bits by three bits of the first byte, after one that is set. */
const WINDOW_BITS_BASE = 17;
/** A match reaches back so much less than the window's size. */
const WINDOW_GAP = 16;

/**
 * The first byte for the narrowest window that still holds the whole content, and the most that this window can take.
 * Any such window gives the same content, and data that goes on beyond it is found out when the window is full.
 */
function narrowedWindow(firstByte: number, size: number): { firstByte: number; bytes: number } {
  const given = firstByte & 1 ? (firstByte >> 1) & 7 : 0;
  const needed = Math.max(Math.ceil(Math.log2(size + WINDOW_GAP)) - WINDOW_BITS_BASE, 1);
  const code = Math.min(given, needed);
  return { firstByte: firstByte - 2 * (given - code), bytes: 2 ** (WINDOW_BITS_BASE + code) };
}

/** The package's own entry lets its output grow to whatever the data says, so its decoder is called without that. */
export async function loadBrotliLibrary(): Promise<Decompress> {
  const { BrotliDecompress } = await import('../../../node_modules/brotli/dec/decode.js');
  return (data, size) => {
    const content = new Uint8Array(size);
    let [bytesRead, bytesWritten] = [0, 0];
    const read = (target: Uint8Array, at: number, wanted: number): number => {
      const piece = data.subarray(bytesRead, bytesRead + wanted);
      target.set(piece, at);
      bytesRead += piece.length;
      return piece.length;
    };
    const write = (bytes: Uint8Array, count: number): void => {
      content.set(bytes.subarray(0, count), bytesWritten);
      bytesWritten += count;
    };
    BrotliDecompress({ read }, { buffer: { length: Infinity }, write });
    return content.subarray(0, bytesWritten);
  };
}

/** This narrows the stream's window by changing the input itself. */
function expandWith(decompress: Decompress, input: Span, expander: Expander): void {
  const { heap, bytesLeft: size } = expander;
  const window = narrowedWindow(expander.numberAt(input, 0, 1), size);
  // A decoder keeps its window and the content outside linear memory, so as much is set aside within the limit.
  const reserved = heap.allocate(expander.scratch.createArena(), window.bytes + size);
  heap.u8[input.start] = window.firstByte;
  let content: Uint8Array;
  try {
    content = decompress(heap.u8.subarray(input.start, input.start + input.length), size);
  } catch {
    throw damagedData();
  }
  heap.u8.set(content, expander.take(content.length));
  heap.free(reserved);
}

export function brotliCodec(loadDecoder: () => Promise<Decompress>): Codec {
  let decompress: Decompress | undefined;
  return {
    load: () =>
      decompress
        ? undefined
        : loadDecoder().then((loaded) => {
            decompress = loaded;
          }),
    // Ten bytes can stand for 16 MiB.
    mostBytes: ({ length }) => length * 2 ** 21,
    *expand(input, expander) {
      expandWith(decompress as Decompress, input, expander);
      yield;
    },
  };
}

/** The host's decoder is several times faster. */
export const BROTLI: Codec = brotliCodec(() => (hostCodecs.loadBrotli ?? loadBrotliLibrary)());
