import type { Codec } from './codec.js';
import type { Expander, Span } from './expander.js';

/** The package's own entry lets its output grow to whatever the data says, so its decoder is called without that. */
let library: typeof import('../../../node_modules/brotli/dec/decode.js') | undefined;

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

function decode({ start, length }: Span, expander: Expander): void {
  const { heap } = expander;
  const window = narrowedWindow(expander.numberAt({ start, length }, 0, 1), expander.bytesLeft);
  // The library keeps its window in JavaScript's memory, so as much is set aside within the limit.
  const reserved = heap.allocate(expander.scratch.createArena(), window.bytes);
  let position = 0;
  const read = (target: Uint8Array, at: number, wanted: number): number => {
    const count = Math.min(wanted, length - position);
    target.set(heap.u8.subarray(start + position, start + position + count), at);
    if (position === 0) target[at] = window.firstByte;
    position += count;
    return count;
  };
  const write = (bytes: Uint8Array, count: number): void => heap.u8.set(bytes.subarray(0, count), expander.take(count));
  library?.BrotliDecompress({ read }, { buffer: { length: Infinity }, write });
  heap.free(reserved);
}

export const BROTLI: Codec = {
  load: () =>
    library
      ? undefined
      : import('../../../node_modules/brotli/dec/decode.js').then((loaded) => {
          library = loaded;
        }),
  // Ten bytes can stand for 16 MiB.
  mostBytes: ({ length }) => length * 2 ** 21,
  *expand(input, expander) {
    decode(input, expander);
    yield;
  },
};
