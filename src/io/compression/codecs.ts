import { SPARE_OUTPUT_BYTES } from '../../bindings/generated.js';
import { checkExpandedSize } from '../../types/limits.js';
import type { Steps } from '../../types/steps.js';
import type { Heap, Pointer } from '../../wasm/heap.js';
import { BROTLI } from './brotli.js';
import type { Codec } from './codec.js';
import { damagedData, Expander, type Span, withCopy } from './expander.js';
import { GZIP } from './gzip.js';
import { HADOOP_LZ4, LZ4_BLOCK, LZ4_FRAMES } from './lz4.js';
import { SNAPPY } from './snappy.js';
import { ZSTD } from './zstd.js';

const UNCOMPRESSED: Codec = {
  mostBytes: ({ length }) => length,
  *expand(input, expander) {
    expander.append(input);
    yield;
  },
};

/** The keys are Parquet's names for the codecs, and `LZ4_FRAME` for Arrow's. */
export const CODECS: Readonly<Record<string, Codec>> = {
  UNCOMPRESSED,
  SNAPPY,
  GZIP,
  BROTLI,
  ZSTD,
  LZ4: HADOOP_LZ4,
  LZ4_RAW: LZ4_BLOCK,
  LZ4_FRAME: LZ4_FRAMES,
};

/** Gives a new block with the content, which must come to `size`. A size that cannot be true takes no memory. */
export function* expand(codec: Codec, input: Span, size: number, owner: Pointer, expander: Expander): Steps<Pointer> {
  if (!(size >= 0)) throw damagedData();
  // Writers differ in what they store for no bytes at all.
  if (size > 0) checkExpandedSize(size, codec.mostBytes(input, expander));
  const start = expander.heap.allocate(owner, size + SPARE_OUTPUT_BYTES);
  expander.start({ start, length: size });
  if (size > 0) yield* codec.expand(input, expander);
  if (expander.bytesLeft > 0) throw damagedData();
  return start;
}

/** The same in one step, for bytes that JavaScript holds. */
export function expandBytes(codec: Codec, input: Uint8Array, size: number, heap: Heap): Uint8Array {
  return withCopy(heap, input, (copy, { owner }) => {
    const steps = expand(codec, copy, size, owner, new Expander(heap, owner));
    let step = steps.next();
    while (!step.done) step = steps.next();
    return heap.u8.slice(step.value, step.value + size);
  });
}
