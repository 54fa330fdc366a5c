// Compresses a block of ZSTD. It takes the first match that a hash table gives, as the quickest levels of zstd do.

import { clearBytes } from '../memory/bytes';
import { BitWriter, endStream, putBits, startBits } from './bit-writer';
import { copyLanes, SPARE_OUTPUT_BYTES } from './copy';
import { FSE_ENCODER_BYTES, lastStateOf, putSymbol, startFse } from './fse-encoder';
import { HUFFMAN_ROOM_BYTES, writeLiterals } from './huffman-encoder';
import { extraBitsOf, fillBaselines, highestBit, MAX_FSE_SYMBOLS, maxLogOf, SequenceField } from './zstd-format';

/** Half of what the format allows, to keep the room small. */
export const ZSTD_WRITTEN_BLOCK_BYTES: u32 = 1 << 16;
/** The logarithm of how far back a match may reach. */
export const ZSTD_WRITTEN_WINDOW_LOG: u32 = 20;
const HASH_BITS: u32 = 14;
const MIN_MATCH: u32 = 4;
const MAX_SEQUENCES: u32 = ZSTD_WRITTEN_BLOCK_BYTES / MIN_MATCH;
/** The step grows by a byte for every 2 ** this many bytes that had no match. */
const SKIP_LOG: u32 = 7;

/** In memory this is followed by the arrays below. */
@unmanaged
class Block {
  literalCount: u32;
  sequenceCount: u32;
}

const WRITER: u32 = 16;
const POSITIONS: u32 = 32;
const LITERALS: u32 = POSITIONS + (4 << HASH_BITS);
/** These arrays hold, for each of the three fields, the value of each sequence and then its symbol. */
const NUMBERS: u32 = LITERALS + ZSTD_WRITTEN_BLOCK_BYTES + SPARE_OUTPUT_BYTES;
const SYMBOLS: u32 = NUMBERS + 3 * 4 * MAX_SEQUENCES;
const BASELINES: u32 = SYMBOLS + 3 * MAX_SEQUENCES;
const ENCODERS: u32 = BASELINES + 4 * MAX_FSE_SYMBOLS;
const HUFFMAN_ROOM: u32 = ENCODERS + 3 * FSE_ENCODER_BYTES;

export function zstdEncoderBytes(): u32 {
  return HUFFMAN_ROOM + HUFFMAN_ROOM_BYTES;
}

function numberAt(room: usize, field: SequenceField, sequence: u32): usize {
  return room + NUMBERS + ((field * MAX_SEQUENCES + sequence) << 2);
}

function symbolsOf(room: usize, field: SequenceField): usize {
  return room + SYMBOLS + field * MAX_SEQUENCES;
}

/** Where the table has the last position that started with the same five bytes. */
function slotOf(room: usize, at: usize): usize {
  return room + POSITIONS + ((<u32>(((load<u64>(at) << 24) * 0x9e3779b97f4a7c15) >> (64 - HASH_BITS))) << 2);
}

function commonLength(at: usize, distance: u32, end: usize): u32 {
  for (let next = at; next < end; next += 8) {
    const difference = load<u64>(next) ^ load<u64>(next - distance);
    if (difference) return min<u32>(next + (<u32>ctz(difference) >> 3), end) - at;
  }
  return end - at;
}

function addLiterals(room: usize, start: usize, end: usize): void {
  const block = changetype<Block>(room);
  copyLanes(room + LITERALS + block.literalCount, start, end - start);
  block.literalCount += end - start;
}

function findSequences(room: usize, content: usize, start: usize, end: usize): void {
  const block = changetype<Block>(room);
  block.literalCount = block.sequenceCount = 0;
  // The block before may have been stored as it is, so its last distance is not counted on.
  let recent: u32 = 0;
  let anchor = start;
  for (let at = start; at + 8 <= end; ) {
    const slot = inline.always(slotOf(room, at));
    const candidate = content + load<u32>(slot);
    store<u32>(slot, at - content);
    let distance = at - candidate;
    if (recent && load<u32>(at + 1) === load<u32>(at + 1 - recent)) {
      distance = recent;
      at++;
    } else if (distance - 1 >= 1 << ZSTD_WRITTEN_WINDOW_LOG || load<u32>(at) !== load<u32>(candidate)) {
      at += 1 + ((at - anchor) >> SKIP_LOG);
      continue;
    }
    const matchEnd = at + commonLength(at, distance, end);
    while (at > anchor && at - distance > content && load<u8>(at - 1) === load<u8>(at - 1 - distance)) at--;
    const sequence = block.sequenceCount++;
    addLiterals(room, anchor, at);
    store<u32>(numberAt(room, SequenceField.Literals, sequence), at - anchor);
    store<u32>(numberAt(room, SequenceField.Offset, sequence), distance === recent && at > anchor ? 1 : distance + 3);
    store<u32>(numberAt(room, SequenceField.Match, sequence), matchEnd - at);
    if (matchEnd + 8 <= end) store<u32>(slotOf(room, matchEnd - 2), matchEnd - 2 - content);
    recent = distance;
    at = anchor = matchEnd;
  }
  addLiterals(room, anchor, end);
}

/** Gives each number of the field its symbol, and leaves only its extra bits. */
function chooseSymbols(room: usize, field: SequenceField, count: u32): void {
  const baselines = room + BASELINES;
  fillBaselines(field, baselines);
  for (let sequence: u32 = 0; sequence < count; sequence++) {
    const number = load<u32>(numberAt(room, field, sequence));
    let symbol = field === SequenceField.Offset ? highestBit(number) : min<u32>(number - load<u32>(baselines), 16);
    while ((number - load<u32>(baselines + (symbol << 2))) >> extraBitsOf(field, symbol)) symbol++;
    store<u8>(symbolsOf(room, field) + sequence, symbol);
    store<u32>(numberAt(room, field, sequence), number - load<u32>(baselines + (symbol << 2)));
  }
}

function encoderOf(room: usize, field: SequenceField): usize {
  return room + ENCODERS + field * FSE_ENCODER_BYTES;
}

/** A table has about a state for each two sequences, but more than there can be symbols. */
function logOf(field: SequenceField, count: u32): u32 {
  return min<u32>(maxLogOf(field), max<u32>(highestBit(count), 7) - 1);
}

/** A `state` of 0 starts with the last sequence. */
function putState(room: usize, field: SequenceField, sequence: u32, state: u32): u32 {
  const symbol = <u32>load<u8>(symbolsOf(room, field) + sequence);
  const encoder = encoderOf(room, field);
  return state ? putSymbol(encoder, state, symbol, changetype<BitWriter>(room + WRITER)) : lastStateOf(encoder, symbol);
}

function putExtraBits(room: usize, field: SequenceField, sequence: u32): void {
  const count = extraBitsOf(field, load<u8>(symbolsOf(room, field) + sequence));
  putBits(changetype<BitWriter>(room + WRITER), load<u32>(numberAt(room, field, sequence)), count);
}

/** Everything is written in the reverse of the order in which it is read. Returns where the section ends. */
function writeSequences(room: usize, count: u32, out: usize): usize {
  const writer = changetype<BitWriter>(room + WRITER);
  if (count >= 128) store<u8>(out++, (count >> 8) + 128);
  store<u8>(out++, count);
  if (count === 0) return out;
  // This byte of modes says that all three FSE tables are described in the block.
  store<u8>(out++, 0b10101000);
  for (let field = 0; field < 3; field++) {
    chooseSymbols(room, field, count);
    out = startFse(encoderOf(room, field), symbolsOf(room, field), count, logOf(field, count), writer, out);
  }
  startBits(writer, out);
  let literals: u32 = 0;
  let offset: u32 = 0;
  let match: u32 = 0;
  for (let sequence = count; sequence-- > 0; ) {
    offset = putState(room, SequenceField.Offset, sequence, offset);
    match = putState(room, SequenceField.Match, sequence, match);
    literals = putState(room, SequenceField.Literals, sequence, literals);
    putExtraBits(room, SequenceField.Literals, sequence);
    putExtraBits(room, SequenceField.Match, sequence);
    putExtraBits(room, SequenceField.Offset, sequence);
  }
  putBits(writer, match, logOf(SequenceField.Match, count));
  putBits(writer, offset, logOf(SequenceField.Offset, count));
  putBits(writer, literals, logOf(SequenceField.Literals, count));
  return endStream(writer);
}

/**
 * Compresses the block from `start` to `end` of a frame's content, without its header, and returns its length. Blocks
 * must come in their order. `out` needs room for three times the longest block.
 */
export function compressZstdBlock(room: usize, content: usize, start: u32, end: u32, out: usize): u32 {
  const block = changetype<Block>(room);
  if (start === 0) clearBytes(room + POSITIONS, 4 << HASH_BITS);
  findSequences(room, content, content + start, content + end);
  const writer = changetype<BitWriter>(room + WRITER);
  const sequences = writeLiterals(room + HUFFMAN_ROOM, room + LITERALS, block.literalCount, writer, out);
  return writeSequences(room, block.sequenceCount, sequences) - out;
}
