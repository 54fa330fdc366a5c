import type * as Library from 'brotli-lib/decode';
import type { Codec } from './codec.js';
import { damagedData, type Expander, type Span } from './expander.js';

let library: typeof Library | undefined;

function bytesOf({ start, length }: Span, { heap }: Expander): Uint8Array {
  return heap.u8.slice(start, start + length);
}

export const BROTLI: Codec = {
  load: () =>
    library
      ? undefined
      : import('brotli-lib/decode').then((loaded) => {
          library = loaded;
        }),
  /** Only data of one block tells its size. */
  mostBytes(input, expander) {
    const size = (library as typeof Library).brotliDecodedSize(bytesOf(input, expander));
    return size < 0 ? Infinity : size;
  },
  *expand(input, expander) {
    const size = expander.bytesLeft;
    // Only when it is given a size does the library stop there. It then leaves zeros where the content ends sooner.
    const content = (library as typeof Library).brotliDecode(bytesOf(input, expander), size + 1);
    if (content[size] !== 0) throw damagedData();
    expander.heap.u8.set(content.subarray(0, size), expander.take(size));
    yield;
  },
};
