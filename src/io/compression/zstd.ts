import { decompress } from 'fzstd';
import { xxhash64 } from '../checksums/xxhash64.js';
import { viewOf } from '../files/file-window.js';
import { UnsupportedError } from '../files/source.js';

const FRAME_MAGIC = 0xfd2fb528;
/** The lowest four bits of this magic number may be anything. */
const SKIPPABLE_MAGIC = 0x184d2a50;
const FrameFlag = { DictionaryIdSize: 3, Checksum: 4, SingleSegment: 32 } as const;
const DICTIONARY_ID_BYTES = [0, 1, 2, 4];
const REPEATED_BYTE_BLOCK = 1;
/** fzstd may misread a back-reference that reaches further, and does not notice. */
const MAX_REACH = 2 ** 25;

interface Frame {
  readonly bytes: Uint8Array;
  /** How far a back-reference may reach. In a single segment, only the start of the content limits it. */
  readonly windowSize: number;
  /** The low half of the content's XXH64. */
  readonly checksum?: number;
}

function damaged(): Error {
  return new Error('its ZSTD data is damaged');
}

/** Finds the end of the frame at the start of the input by the headers of its blocks, as RFC 8878 lays them out. */
function firstFrame(input: Uint8Array): Frame {
  const view = viewOf(input);
  if (view.getUint32(0, true) !== FRAME_MAGIC) throw damaged();
  const [flags, window] = input.subarray(4, 6);
  const isSingleSegment = (flags & FrameFlag.SingleSegment) !== 0;
  const windowSize = isSingleSegment ? Infinity : 2 ** (10 + (window >> 3)) * (1 + (window & 7) / 8);
  const idStart = isSingleSegment ? 5 : 6;
  const idEnd = idStart + DICTIONARY_ID_BYTES[flags & FrameFlag.DictionaryIdSize];
  if (input.subarray(idStart, idEnd).some(Boolean)) throw new UnsupportedError('ZSTD with a dictionary');
  let at = idEnd + [Number(isSingleSegment), 2, 4, 8][flags >> 6];
  for (let isLast = false; !isLast; ) {
    const header = view.getUint16(at, true) | (view.getUint8(at + 2) << 16);
    isLast = (header & 1) !== 0;
    at += 3 + (((header >> 1) & 3) === REPEATED_BYTE_BLOCK ? 1 : header >> 3);
  }
  if (!(flags & FrameFlag.Checksum)) return { bytes: input.subarray(0, at), windowSize };
  return { bytes: input.subarray(0, at + 4), windowSize, checksum: view.getUint32(at, true) };
}

/** A frame that may reach too far is taken only if its checksum shows that it came out right. */
function decodeFrame({ bytes, windowSize, checksum }: Frame, maxSize: number): Uint8Array {
  const mayReachTooFar = Math.min(windowSize, maxSize) > MAX_REACH;
  if (checksum !== undefined || !mayReachTooFar) {
    const content = decompress(bytes);
    if (checksum === undefined || checksum === Number(BigInt.asUintN(32, xxhash64(content)))) return content;
  }
  if (mayReachTooFar) throw new UnsupportedError('ZSTD with a window over 32 MiB, as from levels above 20,');
  throw new Error('its ZSTD data does not match its checksum');
}

/** `size` is what all the frames should come to. */
export function decodeZstdFrames(input: Uint8Array, size: number): Uint8Array {
  const view = viewOf(input);
  const contents: Uint8Array[] = [];
  for (let at = 0; at < input.length; ) {
    if ((view.getUint32(at, true) & ~15) === SKIPPABLE_MAGIC) {
      at += 8 + view.getUint32(at + 4, true);
      continue;
    }
    const frame = firstFrame(input.subarray(at));
    contents.push(decodeFrame(frame, size));
    at += frame.bytes.length;
  }
  if (contents.length === 1) return contents[0];
  const output = new Uint8Array(size);
  let length = 0;
  for (const content of contents) {
    output.set(content, length);
    length += content.length;
  }
  return output.subarray(0, length);
}
