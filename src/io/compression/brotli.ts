import type { decompress } from 'brotli/decompress';
import type { Codec } from './codec.js';

let library: { readonly decompress: typeof decompress } | undefined;

export const BROTLI: Codec = {
  load: () =>
    library
      ? undefined
      : import('brotli/decompress').then((loaded) => {
          library = loaded;
        }),
  // Ten bytes can stand for 16 MiB.
  mostBytes: ({ length }) => length * 2 ** 21,
  *expand({ start, length }, expander) {
    const { heap } = expander;
    const content = library?.decompress(heap.u8.slice(start, start + length), expander.bytesLeft) as Uint8Array;
    heap.u8.set(content, expander.take(content.length));
    yield;
  },
};
