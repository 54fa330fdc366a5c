// ZSTD's frames and the headers of their blocks, as RFC 8878 lays them out.

import { ZSTD_BLOCK_BYTES } from '../../bindings/generated.js';
import { UnsupportedError } from '../files/source.js';
import type { Codec } from './codec.js';
import { damagedData, type Expander, type Span, spanAfter, wrongChecksum } from './expander.js';

export const FRAME_MAGIC = 0xfd2fb528;
/** The lowest four bits of this magic number may be anything. */
const SKIPPABLE_MAGIC = 0x184d2a50;
const FrameFlag = { DictionaryIdSize: 3, Checksum: 4, Reserved: 8, SingleSegment: 32 } as const;
const DICTIONARY_ID_BYTES = [0, 1, 2, 4];
export const BlockKind = { Stored: 0, RepeatedByte: 1, Compressed: 2 } as const;

/** For a repeated byte, `length` is how often it comes. */
interface Block extends Span {
  readonly kind: number;
}

interface Frame {
  readonly blocks: readonly Block[];
  readonly contentSize?: number;
  /** The low half of the content's XXH64. */
  readonly checksum?: number;
  readonly rest: Span;
}

function firstFrame(input: Span, expander: Expander): Frame {
  let at = 0;
  const next = (width: number): number => {
    at += width;
    return expander.numberAt(input, at - width, width);
  };
  const magic = next(4);
  if (magic - (magic % 16) === SKIPPABLE_MAGIC) return { blocks: [], rest: spanAfter(input, 8 + next(4)) };
  const flags = next(1);
  if (magic !== FRAME_MAGIC || flags & FrameFlag.Reserved) throw damagedData();
  const isSingleSegment = (flags & FrameFlag.SingleSegment) !== 0;
  // The whole content stays in memory, so the window's size does not matter.
  if (!isSingleSegment) at++;
  if (next(DICTIONARY_ID_BYTES[flags & FrameFlag.DictionaryIdSize]))
    throw new UnsupportedError('ZSTD with a dictionary');
  const sizeBytes = [Number(isSingleSegment), 2, 4, 8][flags >> 6];
  const contentSize = sizeBytes > 0 ? next(sizeBytes) + (sizeBytes === 2 ? 256 : 0) : undefined;
  const blocks: Block[] = [];
  for (let isLast = false; !isLast; ) {
    const header = next(3);
    const block = { kind: (header >> 1) & 3, start: input.start + at, length: header >> 3 };
    isLast = (header & 1) !== 0;
    at += block.kind === BlockKind.RepeatedByte ? 1 : block.length;
    if (at > input.length || block.kind > BlockKind.Compressed || block.length > ZSTD_BLOCK_BYTES) throw damagedData();
    if (block.length > 0) blocks.push(block);
  }
  const checksum = flags & FrameFlag.Checksum ? next(4) : undefined;
  return { blocks, contentSize, checksum, rest: spanAfter(input, at) };
}

function* framesOf(input: Span, expander: Expander): Generator<Frame> {
  for (let rest = input; rest.length > 0; ) {
    const frame = firstFrame(rest, expander);
    rest = frame.rest;
    yield frame;
  }
}

export const ZSTD: Codec = {
  mostBytes(input, expander) {
    let total = 0;
    for (const { blocks, contentSize = Infinity } of framesOf(input, expander)) {
      const sizes = blocks.map(({ kind, length }) => (kind === BlockKind.Compressed ? ZSTD_BLOCK_BYTES : length));
      total += Math.min(
        contentSize,
        sizes.reduce((sum, size) => sum + size, 0),
      );
    }
    return total;
  },
  *expand(input, expander) {
    const { heap, state } = expander;
    const { kernels } = heap;
    const room = expander.scratch.allocate(kernels.zstdRoomBytes(expander.bytesLeft));
    for (const { blocks, contentSize, checksum } of framesOf(input, expander)) {
      const start = expander.startFrame();
      kernels.startZstdFrame(room);
      for (const block of blocks) {
        if (block.kind === BlockKind.Stored) expander.append(block);
        else if (block.kind === BlockKind.RepeatedByte)
          heap.u8.fill(heap.u8[block.start], expander.take(block.length), expander.output);
        else {
          expander.setInput(block);
          if (!kernels.expandZstdBlock(state, room)) throw damagedData();
        }
        yield;
      }
      const length = expander.output - start;
      if (length !== (contentSize ?? length)) throw damagedData();
      if (checksum !== undefined && checksum !== Number(BigInt.asUintN(32, kernels.xxhash64(start, length, 0, 0))))
        throw wrongChecksum();
    }
  },
};
