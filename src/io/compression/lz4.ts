import type { Steps } from '../../types/steps.js';
import type { Codec } from './codec.js';
import { damagedData, type Expander, type Span, spanAfter, wrongChecksum } from './expander.js';

/** A byte lengthens a match by at most 255. */
const MAX_RATIO = 256;
const FRAME_MAGIC = 0x184d2204;
const FrameFlag = { DictionaryId: 1, ContentChecksum: 4, ContentSize: 8, BlockChecksums: 16 } as const;
const STORED_BLOCK = 2 ** 31;

function mostBytes({ length }: Span): number {
  return length * MAX_RATIO;
}

/** A match may reach back into the blocks before, as in a frame's linked blocks. */
function expandBlock(block: Span, expander: Expander): Steps {
  return expander.run(block, (state) => expander.heap.kernels.expandLz4(state));
}

/** Gives what follows the frame. */
function* expandFrame(frame: Span, expander: Expander): Steps<Span> {
  const hashOf = ({ start, length }: Span): number => expander.heap.kernels.xxhash32(start, length) >>> 0;
  const flags = expander.numberAt(frame, 4, 1);
  if (expander.numberAt(frame, 0, 4) !== FRAME_MAGIC || flags & FrameFlag.DictionaryId) throw damagedData();
  const descriptor = { start: frame.start + 4, length: flags & FrameFlag.ContentSize ? 10 : 2 };
  let at = 4 + descriptor.length;
  // The header keeps only the second byte of its hash.
  if (expander.numberAt(frame, at++, 1) !== ((hashOf(descriptor) >>> 8) & 255)) throw wrongChecksum();
  const nextWord = (): number => {
    at += 4;
    return expander.numberAt(frame, at - 4, 4);
  };
  const start = expander.startFrame();
  for (let header = nextWord(); header !== 0; header = nextWord()) {
    const block = { start: frame.start + at, length: header % STORED_BLOCK };
    at += block.length;
    if (at > frame.length) throw damagedData();
    if (flags & FrameFlag.BlockChecksums && nextWord() !== hashOf(block)) throw wrongChecksum();
    if (header >= STORED_BLOCK) expander.append(block);
    else yield* expandBlock(block, expander);
  }
  if (flags & FrameFlag.ContentChecksum && nextWord() !== hashOf({ start, length: expander.output - start }))
    throw wrongChecksum();
  return spanAfter(frame, at);
}

export const LZ4_BLOCK: Codec = { mostBytes, expand: expandBlock };

/** The LZ4 frame format, which Arrow uses. */
export const LZ4_FRAMES: Codec = {
  mostBytes,
  *expand(input, expander) {
    for (let rest = input; rest.length > 0; ) rest = yield* expandFrame(rest, expander);
  },
};

/** Under Parquet's first LZ4 codec, Hadoop puts two sizes before each block, and other writers a bare block. */
export const HADOOP_LZ4: Codec = {
  mostBytes,
  *expand(input, expander) {
    const view = expander.viewOf(input);
    const blocks: Span[] = [];
    let at = 0;
    let total = 0;
    for (; at + 8 <= input.length; at += 8 + view.getUint32(at + 4)) {
      total += view.getUint32(at);
      blocks.push({ start: input.start + at + 8, length: view.getUint32(at + 4) });
    }
    const isFramed = at === input.length && total === expander.bytesLeft;
    for (const block of isFramed ? blocks : [input]) yield* expandBlock(block, expander);
  },
};
