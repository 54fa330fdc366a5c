// Decodes ZSTD's compressed blocks: literals, and then sequences that each take some of those and a match.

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
}

const HAS_HUFFMAN_TABLE: u32 = 8;
const LOGS: u32 = offsetof<Frame>();
const FSE_TABLES: u32 = 32;
const FSE_TABLE_BYTES: u32 = 8 << MAX_FSE_LOG;
const HUFFMAN_TABLE: u32 = FSE_TABLES + 3 * FSE_TABLE_BYTES;
const BASELINES: u32 = HUFFMAN_TABLE + (2 << MAX_HUFFMAN_BITS);
const TABLE_ROOM: u32 = BASELINES + 4 * MAX_FSE_SYMBOLS;
const LITERALS: u32 = TABLE_ROOM + TABLE_ROOM_BYTES;

/** The room that a frame needs to expand to so many bytes. */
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

/** The offsets 1 to 3 stand for recent distances, and for the next older ones if the sequence has no literals. */
function distanceOf(frame: Frame, offset: u32, literalCount: u32): u32 {
  const latest = frame.recent1;
  let distance = offset - 3;
  if (offset > 3) frame.recent3 = frame.recent2;
  else {
    const age = offset - <u32>(literalCount !== 0);
    if (age === 0) return latest;
    distance = age === 3 ? latest - 1 : load<u32>(changetype<usize>(frame) + (age << 2));
    if (age > 1) frame.recent3 = frame.recent2;
  }
  frame.recent2 = latest;
  frame.recent1 = distance;
  return distance;
}

function runSequences(state: Expansion, room: usize, stream: usize, length: u32, count: u32): bool {
  const frame = changetype<Frame>(room);
  let left = bitsOfStream(stream, length);
  let window = windowOf(stream, left);
  const literalsLog = <u32>load<u8>(room, LOGS + SequenceField.Literals);
  const offsetLog = <u32>load<u8>(room, LOGS + SequenceField.Offset);
  const matchLog = <u32>load<u8>(room, LOGS + SequenceField.Match);
  let literals = stateAt(tableOf(room, SequenceField.Literals), topBits(window, literalsLog));
  let offset = stateAt(tableOf(room, SequenceField.Offset), topBits(window << literalsLog, offsetLog));
  let match = stateAt(tableOf(room, SequenceField.Match), topBits(window << (literalsLog + offsetLog), matchLog));
  left -= literalsLog + offsetLog + matchLog;
  let output = state.output;
  while (left >= 0) {
    window = inline.always(windowOf(stream, left));
    const offsetValue = offset.value + topBits(window, offset.extraBits);
    const matchLength = match.value + topBits(window << offset.extraBits, match.extraBits);
    left -= <u32>offset.extraBits + match.extraBits;
    window = inline.always(windowOf(stream, left));
    const literalCount = literals.value + topBits(window, literals.extraBits);
    left -= literals.extraBits;

    if (literalCount > frame.literalCount || literalCount + matchLength > state.outputEnd - output) return false;
    const literalBytes = frame.literals;
    inline.always(copyLanes(output, literalBytes, literalCount));
    frame.literals = literalBytes + literalCount;
    frame.literalCount -= literalCount;
    output += literalCount;
    const distance = inline.always(distanceOf(frame, offsetValue, literalCount));
    if (distance - 1 >= output - state.outputStart) return false;
    inline.always(copyMatch(output, distance, matchLength));
    output += matchLength;
    if (--count === 0) break;

    window <<= literals.extraBits;
    const literalsBits = <u32>literals.bits;
    const matchBits = <u32>match.bits;
    left -= literalsBits + matchBits + offset.bits;
    literals = stateAt(room + FSE_TABLES, literals.next + topBits(window, literalsBits));
    window <<= literalsBits;
    match = stateAt(room + FSE_TABLES + 2 * FSE_TABLE_BYTES, match.next + topBits(window, matchBits));
    window <<= matchBits;
    offset = stateAt(room + FSE_TABLES + FSE_TABLE_BYTES, offset.next + topBits(window, offset.bits));
  }
  state.output = output;
  return left === 0 && count === 0;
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
