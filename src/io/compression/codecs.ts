import { snappyUncompress } from 'hyparquet/src/snappy.js';
import { checkExpandedSize } from '../../types/limits.js';
import { decodeHadoopLz4, decodeLz4Block, decodeLz4Frames } from './lz4.js';
import { decodeZstdFrames } from './zstd.js';

/** In LZ4, a byte lengthens a match by at most 255, and Snappy does less. In ZSTD, 4 bytes can stand for 128 KiB. */
const MAX_RATIO = 256;
const MAX_ZSTD_RATIO = 2 ** 15;

/** `size` is what the result must come to. */
type Codec = (input: Uint8Array, size: number) => Uint8Array;

function intoNewBytes(decode: (input: Uint8Array, output: Uint8Array) => number): Codec {
  return (input, size) => {
    const output = new Uint8Array(size);
    return output.subarray(0, decode(input, output));
  };
}

/** The keys are Parquet's names for the codecs, and `LZ4_FRAME` for Arrow's. */
const CODECS: Readonly<Record<string, Codec>> = {
  UNCOMPRESSED: (input) => input,
  SNAPPY: intoNewBytes((input, output) => {
    snappyUncompress(input, output);
    return output.length;
  }),
  ZSTD: decodeZstdFrames,
  LZ4: intoNewBytes(decodeHadoopLz4),
  LZ4_RAW: intoNewBytes((input, output) => decodeLz4Block(input, output, 0)),
  LZ4_FRAME: intoNewBytes(decodeLz4Frames),
};

export function canExpand(codec: string): boolean {
  return codec in CODECS;
}

export function expand(codec: string, input: Uint8Array, size: number): Uint8Array {
  checkExpandedSize(size, input.length * (codec === 'ZSTD' ? MAX_ZSTD_RATIO : MAX_RATIO));
  // Writers differ in what they store for no bytes at all.
  const output = size === 0 ? new Uint8Array(0) : CODECS[codec](input, size);
  if (output.length !== size) throw new Error('its compressed data is damaged');
  return output;
}
