// Writes the literals of a ZSTD block.

import { clearBytes, copyBytes } from '../memory/bytes';
import { BitWriter, endStream, putBits, startBits } from './bit-writer';
import { FSE_ENCODER_BYTES, lastStateOf, putSymbol, startFse } from './fse-encoder';
import { MAX_HUFFMAN_BITS, MAX_WEIGHT_LOG } from './zstd-format';

// The room has these arrays: each byte's count, the tree's sums and parents, and each byte's length, weight and code.
const SUMS: u32 = 4 * 256;
const PARENTS: u32 = SUMS + 4 * 512;
const LENGTHS: u32 = PARENTS + 2 * 512;
const WEIGHTS: u32 = LENGTHS + 256;
const CODES: u32 = WEIGHTS + 256;
const WEIGHT_ENCODER: u32 = CODES + 2 * 256;
export const HUFFMAN_ROOM_BYTES: u32 = WEIGHT_ENCODER + FSE_ENCODER_BYTES;

/** Fewer literals do not pay for a table. */
const MIN_CODED_LITERALS: u32 = 128;
const CODED_HEADER_BYTES: u32 = 5;
const RAW_HEADER_BYTES: u32 = 3;

/** Takes the lightest node that has no parent yet, and gives its sum. That is 0 if there is none. */
function adoptLightest(room: usize, parent: u32): u32 {
  let lightest: u32 = 0;
  let least = u32.MAX_VALUE;
  for (let node: u32 = 0; node < parent; node++) {
    const sum = load<u32>(room + (node << 2), SUMS) - 1;
    if (sum >= least) continue;
    least = sum;
    lightest = node;
  }
  if (least === u32.MAX_VALUE) return 0;
  store<u32>(room + (lightest << 2), 0, SUMS);
  store<u16>(room + (lightest << 1), parent, PARENTS);
  return least + 1;
}

/** Builds Huffman's tree for the counts, raised to `floor`, and returns the longest code's length. */
function chooseLengths(room: usize, floor: u32): u32 {
  clearBytes(room + PARENTS, 2 * 512);
  for (let symbol: u32 = 0; symbol < 256; symbol++) {
    const count = load<u32>(room + (symbol << 2));
    store<u32>(room + (symbol << 2), count ? max(count, floor) : 0, SUMS);
  }
  for (let parent: u32 = 256; ; parent++) {
    const first = adoptLightest(room, parent);
    const second = adoptLightest(room, parent);
    if (!second) break;
    store<u32>(room + (parent << 2), first + second, SUMS);
  }
  let longest: u32 = 0;
  for (let symbol: u32 = 0; symbol < 256; symbol++) {
    // The root has been adopted too.
    let ancestors: u32 = 0;
    for (let node = symbol; load<u16>(room + (node << 1), PARENTS); ancestors++)
      node = load<u16>(room + (node << 1), PARENTS);
    const length = max<u32>(ancestors, 1) - 1;
    store<u8>(room + symbol, length, LENGTHS);
    longest = max(longest, length);
  }
  return longest;
}

/** Gives each byte its weight and its code, in the order of `readHuffmanTable`. Returns the last byte that has one. */
function chooseCodes(room: usize): u32 {
  let longest = u32.MAX_VALUE;
  for (let floor: u32 = 1; longest > MAX_HUFFMAN_BITS; floor <<= 2) longest = chooseLengths(room, floor);
  clearBytes(room + WEIGHTS, 256);
  let last: u32 = 0;
  for (let length = longest, code: u32 = 0; length > 0; length--, code >>= 1) {
    for (let symbol: u32 = 0; symbol < 256; symbol++) {
      if (<u32>load<u8>(room + symbol, LENGTHS) !== length) continue;
      store<u8>(room + symbol, longest + 1 - length, WEIGHTS);
      store<u16>(room + (symbol << 1), code++, CODES);
      last = max(last, symbol);
    }
  }
  return last;
}

/** There are at least two weights. Returns where their description ends, or 0 if it is too long. */
function writeWeights(room: usize, count: u32, writer: BitWriter, out: usize): usize {
  const encoder = room + WEIGHT_ENCODER;
  const weights = room + WEIGHTS;
  startBits(writer, startFse(encoder, weights, count, MAX_WEIGHT_LOG, writer, out + 1));
  let later = lastStateOf(encoder, load<u8>(weights + count - 1));
  let earlier = lastStateOf(encoder, load<u8>(weights + count - 2));
  for (let index = <i32>count - 3; index >= 0; index--) {
    const state = putSymbol(encoder, later, load<u8>(weights + index), writer);
    later = earlier;
    earlier = state;
  }
  putBits(writer, later, MAX_WEIGHT_LOG);
  putBits(writer, earlier, MAX_WEIGHT_LOG);
  const end = endStream(writer);
  store<u8>(out, end - out - 1);
  return end - out <= 128 ? end : 0;
}

/** Returns where the four streams end, or 0. */
function writeCoded(room: usize, literals: usize, count: u32, writer: BitWriter, out: usize): usize {
  clearBytes(room, SUMS);
  for (let index: u32 = 0; index < count; index++) {
    const counter = room + ((<u32>load<u8>(literals + index)) << 2);
    store<u32>(counter, load<u32>(counter) + 1);
  }
  // This makes sure of at least two codes, and of two weights before the last.
  store<u32>(room, load<u32>(room) | 1);
  store<u32>(room, load<u32>(room, 8) | 1, 8);
  const sizes = writeWeights(room, chooseCodes(room), writer, out);
  if (!sizes) return 0;
  const quarter = (count + 3) >> 2;
  let end = sizes + 6;
  for (let stream: u32 = 0; stream < 4; stream++) {
    const start = end;
    startBits(writer, start);
    for (let index = min(count, (stream + 1) * quarter); index > stream * quarter; ) {
      const symbol = <u32>load<u8>(literals + --index);
      inline.always(putBits(writer, load<u16>(room + (symbol << 1), CODES), load<u8>(room + symbol, LENGTHS)));
    }
    end = endStream(writer);
    if (stream < 3) store<u16>(sizes + (stream << 1), end - start);
  }
  return end;
}

/** Writes the section in the shorter of two forms, both with the longest header. Returns where it ends. */
export function writeLiterals(room: usize, literals: usize, count: u32, writer: BitWriter, out: usize): usize {
  const end = count >= MIN_CODED_LITERALS ? writeCoded(room, literals, count, writer, out + CODED_HEADER_BYTES) : 0;
  if (end && end - out < count) {
    const header = 0b1110 | ((<u64>count) << 4) | ((<u64>(end - out - CODED_HEADER_BYTES)) << 22);
    store<u32>(out, <u32>header);
    store<u8>(out, <u32>(header >> 32), 4);
    return end;
  }
  store<u32>(out, 0b1100 | (count << 4));
  copyBytes(out + RAW_HEADER_BYTES, literals, count);
  return out + RAW_HEADER_BYTES + count;
}
