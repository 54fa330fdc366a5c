import { xxhash32 } from '../checksums/xxhash32.js';
import { viewOf } from '../files/file-window.js';

const FRAME_MAGIC = 0x184d2204;
const FrameFlag = { DictionaryId: 1, ContentChecksum: 4, ContentSize: 8, BlockChecksums: 16 } as const;
const MIN_MATCH = 4;

function damaged(): Error {
  return new Error('its LZ4 data is damaged');
}

function mismatch(): Error {
  return new Error('its LZ4 data does not match its checksum');
}

/** Writes from `start` on, and gives the end. A match may reach back before `start`, as in a frame's linked blocks. */
export function decodeLz4Block(input: Uint8Array, output: Uint8Array, start: number): number {
  let at = 0;
  let out = start;
  const lengthOf = (nibble: number): number => {
    let length = nibble;
    for (let more = nibble === 15; more; more = input[at++] === 255) length += input[at];
    return length;
  };
  while (at < input.length) {
    const token = input[at++];
    const literalsEnd = out + lengthOf(token >> 4);
    if (!(literalsEnd <= output.length && at + literalsEnd - out <= input.length)) throw damaged();
    while (out < literalsEnd) output[out++] = input[at++];
    if (at === input.length) break;
    let from = out - (input[at++] + input[at++] * 256);
    const matchEnd = out + lengthOf(token & 15) + MIN_MATCH;
    if (!(from >= 0 && from < out && matchEnd <= output.length)) throw damaged();
    while (out < matchEnd) output[out++] = output[from++];
  }
  return out;
}

/** Arrow's form. Gives the length. */
export function decodeLz4Frames(input: Uint8Array, output: Uint8Array): number {
  const view = viewOf(input);
  let at = 0;
  let out = 0;
  const passChecksumOf = (bytes: Uint8Array): void => {
    if (view.getInt32(at, true) !== xxhash32(bytes)) throw mismatch();
    at += 4;
  };
  while (at < input.length) {
    const contentStart = out;
    const flags = input[at + 4];
    if (view.getUint32(at, true) !== FRAME_MAGIC || flags & FrameFlag.DictionaryId) throw damaged();
    const descriptor = input.subarray(at + 4, at + (flags & FrameFlag.ContentSize ? 14 : 6));
    at += 4 + descriptor.length;
    // The header keeps only the second byte of its hash.
    if (input[at++] !== ((xxhash32(descriptor) >>> 8) & 255)) throw mismatch();
    for (let header = view.getInt32(at, true); header !== 0; header = view.getInt32(at, true)) {
      const block = input.subarray(at + 4, at + 4 + (header & 0x7fffffff));
      at += 4 + block.length;
      if (flags & FrameFlag.BlockChecksums) passChecksumOf(block);
      const isStored = header < 0;
      if (isStored) output.set(block, out);
      out = isStored ? out + block.length : decodeLz4Block(block, output, out);
    }
    at += 4;
    if (flags & FrameFlag.ContentChecksum) passChecksumOf(output.subarray(contentStart, out));
  }
  return out;
}

/** Under Parquet's first LZ4 codec, Hadoop puts two sizes before each block, and other writers a bare block. */
export function decodeHadoopLz4(input: Uint8Array, output: Uint8Array): number {
  const view = viewOf(input);
  const blocks: Uint8Array[] = [];
  let at = 0;
  let total = 0;
  for (; at + 8 <= input.length; at += 8 + view.getUint32(at + 4)) {
    total += view.getUint32(at);
    blocks.push(input.subarray(at + 8, at + 8 + view.getUint32(at + 4)));
  }
  const isFramed = at === input.length && total === output.length;
  return (isFramed ? blocks : [input]).reduce((out, block) => decodeLz4Block(block, output, out), 0);
}
