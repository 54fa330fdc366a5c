// Decodes ZSTD's compressed blocks. A block has literals and then sequences, each of which copies some literals and a
// match.

import { copyLanes, copyMatch } from './copy';
import { Expansion } from './expansion';
import {
  extraBitsOf,
  fillBaselines,
  MAX_FSE_LOG,
  MAX_FSE_SYMBOLS,
  MAX_HUFFMAN_BITS,
  maxLogOf,
  SequenceField,
  symbolCountOf,
  ZSTD_BLOCK_BYTES,
} from './zstd-format';
import { readFourStreams, readOneStream } from './zstd-literals';
import {
  bitsOfStream,
  buildFseTable,
  FseState,
  fseLogAt,
  readFseTable,
  readHuffmanTable,
  stateAt,
  TABLE_ROOM_BYTES,
  topBits,
  windowOf,
} from './zstd-tables';

// How literals are stored, and how a field's table is given. The last takes the table of the block before.
const RAW: u32 = 0;
const PREDEFINED: u32 = 0;
const REPEATED_SYMBOL: u32 = 1;
const DESCRIBED: u32 = 2;

// biome-ignore format: the predefined shares of each field
const DEFAULT_SHARES: usize = memory.data<i8>([
  4, 3, 2, 2, 2, 2, 2, 2, 2, 2, 2, 2, 2, 1, 1, 1, 2, 2, 2, 2, 2, 2, 2, 2, 2, 3, 2, 1, 1, 1, 1, 1, -1, -1, -1, -1,
  1, 1, 1, 1, 1, 1, 2, 2, 2, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, -1, -1, -1, -1, -1, 0, 0, 0,
  1, 4, 3, 2, 2, 2, 2, 2, 2, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1,
  1, 1, 1, 1, 1, 1, 1, 1, 1, -1, -1, -1, -1, -1, -1, -1,
]);

/** What a frame's blocks hand on to each other. In memory this is followed by the tables, and by room for literals. */
@unmanaged
class Frame {
  recent1: u32;
  recent2: u32;
  recent3: u32;
  /** A bit for each field that has a table, and then one for the literals. */
  knownTables: u32;
  literals: usize;
  literalCount: u32;
  /**
   * The bits that are left in the stream of sequences. The last sequence has no next states, so the stream must end
   * with `bitsAfterSequence`.
   */
  bitsLeft: i32;
  bitsAfterSequence: i32;
  literalsState: FseState;
  offsetState: FseState;
  matchState: FseState;
}

const HAS_HUFFMAN_TABLE: u32 = 8;
const LOGS: u32 = offsetof<Frame>();
const FSE_TABLES: u32 = 48;
const FSE_TABLE_BYTES: u32 = 8 << MAX_FSE_LOG;
const HUFFMAN_TABLE: u32 = FSE_TABLES + 3 * FSE_TABLE_BYTES;
const BASELINES: u32 = HUFFMAN_TABLE + (2 << MAX_HUFFMAN_BITS);
const TABLE_ROOM: u32 = BASELINES + 4 * MAX_FSE_SYMBOLS;
/** Sequences that have been read: the count of literals, the match's length and its offset. */
const BATCH: u32 = TABLE_ROOM + TABLE_ROOM_BYTES;
const SEQUENCE_BYTES: u32 = 12;
const BATCH_SEQUENCES: u32 = 128;
const LITERALS: u32 = BATCH + BATCH_SEQUENCES * SEQUENCE_BYTES;

/** The room that a frame needs to expand to `outputBytes`. */
export function zstdRoomBytes(outputBytes: u32): u32 {
  return LITERALS + min(outputBytes, ZSTD_BLOCK_BYTES) + 16;
}

export function startZstdFrame(room: usize): void {
  const frame = changetype<Frame>(room);
  frame.recent1 = 1;
  frame.recent2 = 4;
  frame.recent3 = 8;
  frame.knownTables = 0;
}

/** Returns where the literals' section ends, or 0. */
function readLiterals(room: usize, start: usize, end: usize, maxCount: u32): usize {
  const frame = changetype<Frame>(room);
  const header = load<u64>(start);
  const kind = <u32>header & 3;
  const format = (<u32>header >> 2) & 3;
  frame.literals = room + LITERALS;
  if (kind < DESCRIBED) {
    const count = format & 1 ? (<u32>header >> 4) & (format === 1 ? 0xfff : 0xfffff) : (<u32>header >> 3) & 31;
    const bytes = start + (format & 1 ? (format >> 1) + 2 : 1);
    if (count > maxCount) return 0;
    frame.literalCount = count;
    if (kind === RAW) frame.literals = bytes;
    else for (let at: u32 = 0; at < count; at += 16) v128.store(room + at, v128.load8_splat(bytes), LITERALS);
    return bytes + (kind === RAW ? count : 1);
  }
  const sizeBits = 6 + 4 * max<u32>(format, 1);
  const count = <u32>(header >> 4) & ((1 << sizeBits) - 1);
  let streams = start + 2 + max<u32>(format, 1);
  const sectionEnd = streams + (<u32>(header >> (4 + sizeBits)) & ((1 << sizeBits) - 1));
  if (count > maxCount || sectionEnd - start > end - start) return 0;
  frame.literalCount = count;
  if (kind === DESCRIBED) {
    streams = readHuffmanTable(room + HUFFMAN_TABLE, streams, room + TABLE_ROOM);
    frame.knownTables |= HAS_HUFFMAN_TABLE;
  }
  if (!streams || streams > sectionEnd || !(frame.knownTables & HAS_HUFFMAN_TABLE)) return 0;
  const isSound = format
    ? readFourStreams(room + HUFFMAN_TABLE, streams, sectionEnd - streams, count, room + LITERALS)
    : readOneStream(room + HUFFMAN_TABLE, streams, sectionEnd - streams, count, room + LITERALS);
  return isSound ? sectionEnd : 0;
}

function tableOf(room: usize, field: SequenceField): usize {
  return room + FSE_TABLES + field * FSE_TABLE_BYTES;
}

/** Returns where the table's description ends, or 0. */
function readFieldTable(room: usize, field: SequenceField, mode: u32, start: usize): usize {
  const frame = changetype<Frame>(room);
  if (mode > DESCRIBED) return frame.knownTables & (1 << field) ? start : 0;
  const table = tableOf(room, field);
  const symbolCount = symbolCountOf(field);
  let log: u32 = 0;
  let end = start;
  if (mode === PREDEFINED) {
    let shares = DEFAULT_SHARES;
    for (let earlier = 0; earlier < field; earlier++) shares += symbolCountOf(earlier);
    for (let symbol: u32 = 0; symbol < symbolCount; symbol++)
      store<i16>(room + (symbol << 1), load<i8>(shares + symbol), TABLE_ROOM);
    log = maxLogOf(field) - 3;
    buildFseTable(table, symbolCount, log, room + TABLE_ROOM);
  } else if (mode === REPEATED_SYMBOL) {
    if (<u32>load<u8>(start) >= symbolCount) return 0;
    store<u64>(table, load<u8>(end++));
  } else {
    log = fseLogAt(start);
    end = readFseTable(table, start, symbolCount, maxLogOf(field), room + TABLE_ROOM);
    if (!end) return 0;
  }
  fillBaselines(field, room + BASELINES);
  for (let index: u32 = 0; index < <u32>(1 << log); index++) {
    const state = stateAt(table, index);
    state.extraBits = <u8>extraBitsOf(field, state.value);
    state.value = load<u32>(room + (state.value << 2), BASELINES);
  }
  store<u8>(room + field, log, LOGS);
  frame.knownTables |= 1 << field;
  return end;
}

// biome-ignore format: the lowest bits, by their count
const MASKS: usize = memory.data<u32>([
  0, 1, 3, 7, 0xf, 0x1f, 0x3f, 0x7f, 0xff, 0x1ff, 0x3ff, 0x7ff, 0xfff, 0x1fff, 0x3fff, 0x7fff, 0xffff, 0x1ffff, 0x3ffff,
  0x7ffff, 0xfffff, 0x1fffff, 0x3fffff, 0x7fffff, 0xffffff, 0x1ffffff, 0x3ffffff, 0x7ffffff, 0xfffffff, 0x1fffffff,
  0x3fffffff, 0x7fffffff,
]);

/** The bits that the last rotation of a window has taken from its top. */
function takenBits(window: u64, count: u32): u32 {
  return <u32>window & load<u32>(count << 2, MASKS);
}

/** The extra bits of a sequence fit one window with those of its next states, unless they are more than this. */
const USUAL_EXTRA_BITS: u32 = 57 - 3 * MAX_FSE_LOG;

/**
 * Reads the given number of sequences into the batch. This and `runBatch` are two loops, since one would want more registers than
 * there are.
 */
function readBatch(room: usize, stream: usize, count: u32): void {
  const frame = changetype<Frame>(room);
  let left = frame.bitsLeft;
  let literals = frame.literalsState;
  let offset = frame.offsetState;
  let match = frame.matchState;
  for (let out = room + BATCH, end = out + count * SEQUENCE_BYTES; out < end && left >= 0; out += SEQUENCE_BYTES) {
    const offsetExtra = <u32>offset.extraBits;
    const matchExtra = <u32>match.extraBits;
    const literalsExtra = <u32>literals.extraBits;
    let window = rotl<u64>(inline.always(windowOf(stream, left)), offsetExtra);
    store<u32>(out, offset.value + takenBits(window, offsetExtra), 8);
    window = rotl<u64>(window, matchExtra);
    store<u32>(out, match.value + takenBits(window, matchExtra), 4);
    left -= offsetExtra + matchExtra;
    if (offsetExtra + matchExtra + literalsExtra > USUAL_EXTRA_BITS) window = inline.always(windowOf(stream, left));
    window = rotl<u64>(window, literalsExtra);
    store<u32>(out, literals.value + takenBits(window, literalsExtra));
    left -= literalsExtra;
    frame.bitsAfterSequence = left;

    const literalsBits = <u32>literals.bits;
    window = rotl<u64>(window, literalsBits);
    literals = stateAt(room + FSE_TABLES, literals.next + takenBits(window, literalsBits));
    const matchBits = <u32>match.bits;
    window = rotl<u64>(window, matchBits);
    match = stateAt(room + FSE_TABLES + 2 * FSE_TABLE_BYTES, match.next + takenBits(window, matchBits));
    const offsetBits = <u32>offset.bits;
    offset = stateAt(
      room + FSE_TABLES + FSE_TABLE_BYTES,
      offset.next + takenBits(rotl<u64>(window, offsetBits), offsetBits),
    );
    left -= literalsBits + matchBits + offsetBits;
    count--;
  }
  // A stream that ran out of bits early must not be taken for one that ended exactly.
  if (count > 0) frame.bitsAfterSequence = -1;
  frame.bitsLeft = left;
  frame.literalsState = literals;
  frame.offsetState = offset;
  frame.matchState = match;
}

/** Turns the batch's offsets into distances. 1 to 3 stand for recent ones, or the next older after no literals. */
function findDistances(room: usize, count: u32): void {
  const frame = changetype<Frame>(room);
  let recent1 = frame.recent1;
  let recent2 = frame.recent2;
  let recent3 = frame.recent3;
  for (let at = room + BATCH, end = at + count * SEQUENCE_BYTES; at < end; at += SEQUENCE_BYTES) {
    const offset = load<u32>(at, 8);
    const age = offset - <u32>(load<u32>(at) !== 0);
    const older = select<u32>(recent2, select<u32>(recent3, recent1 - 1, age === 2), age === 1);
    const distance = select<u32>(offset - 3, select<u32>(older, recent1, age), offset > 3);
    recent3 = select<u32>(recent2, recent3, age > 1);
    recent2 = select<u32>(recent1, recent2, age);
    recent1 = distance;
    store<u32>(at, distance, 8);
  }
  frame.recent1 = recent1;
  frame.recent2 = recent2;
  frame.recent3 = recent3;
}

function runBatch(state: Expansion, room: usize, count: u32): bool {
  const frame = changetype<Frame>(room);
  const outputStart = state.outputStart;
  const outputEnd = state.outputEnd;
  const literalsEnd = frame.literals + frame.literalCount;
  let literals = frame.literals;
  let output = state.output;
  for (let at = room + BATCH, end = at + count * SEQUENCE_BYTES; at < end; at += SEQUENCE_BYTES) {
    const literalCount = load<u32>(at);
    const matchLength = load<u32>(at, 4);
    const distance = load<u32>(at, 8);
    if (literalCount > literalsEnd - literals || literalCount + matchLength > outputEnd - output) return false;
    inline.always(copyLanes(output, literals, literalCount));
    literals += literalCount;
    output += literalCount;
    if (distance - 1 >= output - outputStart) return false;
    inline.always(copyMatch(output, distance, matchLength));
    output += matchLength;
  }
  frame.literals = literals;
  frame.literalCount = literalsEnd - literals;
  state.output = output;
  return true;
}

/** Takes the field's first state from the stream. */
function firstStateOf(room: usize, stream: usize, field: SequenceField): FseState {
  const frame = changetype<Frame>(room);
  const log = <u32>load<u8>(room + field, LOGS);
  const state = topBits(windowOf(stream, frame.bitsLeft), log);
  frame.bitsLeft -= log;
  return stateAt(tableOf(room, field), state);
}

function runSequences(state: Expansion, room: usize, stream: usize, length: u32, count: u32): bool {
  const frame = changetype<Frame>(room);
  frame.bitsLeft = bitsOfStream(stream, length);
  frame.literalsState = firstStateOf(room, stream, SequenceField.Literals);
  frame.offsetState = firstStateOf(room, stream, SequenceField.Offset);
  frame.matchState = firstStateOf(room, stream, SequenceField.Match);
  while (count > 0) {
    const taken = min(count, BATCH_SEQUENCES);
    readBatch(room, stream, taken);
    if (frame.bitsAfterSequence < 0) return false;
    findDistances(room, taken);
    if (!runBatch(state, room, taken)) return false;
    count -= taken;
  }
  return frame.bitsAfterSequence === 0;
}

/** The input is one compressed block without its header. Returns whether it is sound. */
export function expandZstdBlock(state: Expansion, room: usize): bool {
  const frame = changetype<Frame>(room);
  const end = state.inputEnd;
  let at = readLiterals(room, state.input, end, min<u32>(state.outputEnd - state.output, ZSTD_BLOCK_BYTES));
  if (!at || at - state.input >= end - state.input) return false;
  let count = <u32>load<u8>(at++);
  if (count === 255) {
    count = <u32>load<u16>(at) + 0x7f00;
    at += 2;
  } else if (count >= 128) count = ((count - 128) << 8) + load<u8>(at++);
  if (count > 0) {
    const modes = <u32>load<u8>(at++);
    for (let field = 0; field < 3 && at; field++) at = readFieldTable(room, field, (modes >> (6 - 2 * field)) & 3, at);
    if (!at || at >= end || modes & 3 || !runSequences(state, room, at, end - at, count)) return false;
  } else if (at !== end) return false;
  if (frame.literalCount > state.outputEnd - state.output) return false;
  copyLanes(state.output, frame.literals, frame.literalCount);
  state.output += frame.literalCount;
  return true;
}
