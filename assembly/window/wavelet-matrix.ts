// A wavelet matrix holds a number, its key, for each row. It finds the nth least key of any span of rows, or counts the
// keys below a limit there, in one step for each bit of a key.
//
// It has a level for each bit, from the highest down. A level lists that bit of all the keys. The next level has the keys
// whose bit was 0 and then the others, each in their old order, so a span of one level becomes two spans of the next.

import { spanAt } from './frames';

@unmanaged
export class WaveletMatrix {
  rowCount: u32;
  levelCount: u32;
  /** The level of bit 0 comes first. Each is a `BitBlock` for every 32 rows, and two more. */
  levels: usize;
}

@unmanaged
export class BitBlock {
  bits: u32;
  onesBefore: u32;
}

/** What is asked of one frame. */
@unmanaged
export class KeyQuery {
  /** How many of the frame's keys are less than `key`. */
  rank: u32;
  key: u32;
}

export function queryAt(queries: usize, index: u32): KeyQuery {
  return changetype<KeyQuery>(queries + index * offsetof<KeyQuery>());
}

export function levelOf(matrix: WaveletMatrix, bit: u32): usize {
  return matrix.levels + bit * ((matrix.rowCount >> 5) + 2) * offsetof<BitBlock>();
}

function blockAt(level: usize, position: u32): BitBlock {
  return changetype<BitBlock>(level + (position >> 5) * offsetof<BitBlock>());
}

export function onesBefore(level: usize, position: u32): u32 {
  const block = blockAt(level, position);
  return block.onesBefore + popcnt(block.bits & ((1 << position) - 1));
}

function zerosOf(matrix: WaveletMatrix, level: usize): u32 {
  return matrix.rowCount - onesBefore(level, matrix.rowCount);
}

/** Writes part of a level, after the parts before it. `keys` are in the level's order, and `first` is a multiple of 32. */
export function markLevel(matrix: WaveletMatrix, bit: u32, keys: usize, first: u32, end: u32): void {
  const level = levelOf(matrix, bit);
  if (!first) blockAt(level, 0).onesBefore = 0;
  for (let position = first; position < end; position += 32) {
    let bits: u32 = 0;
    for (let lane: u32 = 0; lane < 32; lane += 4)
      bits |= i32x4.bitmask(i32x4.shl(v128.load(keys + ((position + lane) << 2)), 31 - bit)) << lane;
    const block = blockAt(level, position);
    block.bits = bits;
    blockAt(level, position + 32).onesBefore = block.onesBefore + popcnt(bits);
  }
}

/** Moves part of the keys of a finished level to their places in the next. */
export function splitLevel(matrix: WaveletMatrix, bit: u32, keys: usize, first: u32, end: u32, next: usize): void {
  const level = levelOf(matrix, bit);
  const zeros = zerosOf(matrix, level);
  let ones = onesBefore(level, first);
  for (let position = first; position < end; position++) {
    const key = load<u32>(keys + (position << 2));
    const isOne = (key >> bit) & 1;
    store<u32>(next + (select<u32>(zeros + ones, position - ones, isOne) << 2), key);
    ones += isOne;
  }
}

/** Moves a span to the next level, where it holds either its ones or its zeros. Returns how many zeros it had. */
function descend(level: usize, zeros: u32, spans: usize, index: u32, takesOnes: bool): u32 {
  const span = spanAt(spans, index);
  const start = span.start;
  const end = span.end;
  const onesToStart = inline.always(onesBefore(level, start));
  const onesToEnd = inline.always(onesBefore(level, end));
  span.start = select<u32>(zeros + onesToStart, start - onesToStart, takesOnes);
  span.end = select<u32>(zeros + onesToEnd, end - onesToEnd, takesOnes);
  return end - onesToEnd - (start - onesToStart);
}

/** The zeros that one frame has in a level. The frames are as `findNthRows` takes them. */
export function zerosIn(level: usize, spans: usize, pieceCount: u32, count: u32, index: u32): u32 {
  let zeros: u32 = 0;
  for (let piece = index; piece < pieceCount * count; piece += count) {
    const start = spanAt(spans, piece).start;
    const end = spanAt(spans, piece).end;
    zeros += end - inline.always(onesBefore(level, end)) - (start - inline.always(onesBefore(level, start)));
  }
  return zeros;
}

/**
 * Finds the key of each query, which starts as 0, from its rank. It uses up the ranks and the spans. All the frames go
 * through a level together, so that none waits for its own cache misses.
 */
export function selectRankedKeys(
  matrix: WaveletMatrix,
  spans: usize,
  pieceCount: u32,
  count: u32,
  queries: usize,
): void {
  for (let bit = <i32>matrix.levelCount - 1; bit >= 0; bit--) {
    const level = levelOf(matrix, bit);
    const zeros = zerosOf(matrix, level);
    for (let index: u32 = 0; index < count; index++) {
      const query = queryAt(queries, index);
      const start = spanAt(spans, index).start;
      const end = spanAt(spans, index).end;
      const onesToStart = inline.always(onesBefore(level, start));
      const onesToEnd = inline.always(onesBefore(level, end));
      // Nearly all frames have just one piece, which is kept in registers.
      const less =
        pieceCount > 1 ? zerosIn(level, spans, pieceCount, count, index) : end - onesToEnd - (start - onesToStart);
      const isOne = query.rank >= less;
      query.rank -= select<u32>(less, 0, isOne);
      query.key |= (<u32>isOne) << bit;
      spanAt(spans, index).start = select<u32>(zeros + onesToStart, start - onesToStart, isOne);
      spanAt(spans, index).end = select<u32>(zeros + onesToEnd, end - onesToEnd, isOne);
      for (let piece: u32 = 1; piece < pieceCount; piece++) descend(level, zeros, spans, piece * count + index, isOne);
    }
  }
}

/** Finds the rank of each query, which starts as 0, from its key. Each frame is one span, which it uses up. */
export function rankKeys(matrix: WaveletMatrix, spans: usize, count: u32, queries: usize): void {
  for (let bit = <i32>matrix.levelCount - 1; bit >= 0; bit--) {
    const level = levelOf(matrix, bit);
    const zeros = zerosOf(matrix, level);
    for (let index: u32 = 0; index < count; index++) {
      const query = queryAt(queries, index);
      const isOne = ((query.key >> bit) & 1) !== 0;
      query.rank += select<u32>(inline.always(descend(level, zeros, spans, index, isOne)), 0, isOne);
    }
  }
}
