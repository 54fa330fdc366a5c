// The tables by which ZSTD's entropy codes are read. Their streams run backward, from a marker bit in the last byte.

import { clearBytes } from '../memory/bytes';
import {
  highestBit,
  MAX_FSE_LOG,
  MAX_FSE_SYMBOLS,
  MAX_HUFFMAN_BITS,
  MAX_WEIGHT_LOG,
  spreadSymbols,
} from './zstd-format';

/** How many bits a stream has below its marker. It is negative if there is no marker. */
export function bitsOfStream(start: usize, length: u32): i32 {
  return length === 0 || load<u8>(start + length - 1) === 0
    ? -1
    : ((length - 1) << 3) + highestBit(load<u8>(start + length - 1));
}

/** The next 57 bits or more of a stream that has `left`, at the top of a word. Those before its start are arbitrary. */
export function windowOf(start: usize, left: i32): u64 {
  return load<u64>(start + ((left - 57) >> 3)) << (<u64>(-left & 7));
}

export function topBits(window: u64, count: u32): u32 {
  return <u32>((window >> 1) >> (63 - count));
}

/** A state of an FSE table. The next state is `next` plus the next `bits` of the stream. */
@unmanaged
export class FseState {
  /** The symbol, until a sequence's table puts its baseline here. */
  value: u32;
  next: u16;
  bits: u8;
  extraBits: u8;
}

export function stateAt(table: usize, state: u32): FseState {
  return changetype<FseState>(table + (state << 3));
}

// The room in which tables are built. It starts with the shares of the symbols.
const SPREAD: u32 = 2 * MAX_FSE_SYMBOLS;
const WEIGHTS: u32 = SPREAD + (1 << MAX_FSE_LOG);
const WEIGHT_TABLE: u32 = WEIGHTS + 272;
export const TABLE_ROOM_BYTES: u32 = WEIGHT_TABLE + (8 << MAX_WEIGHT_LOG);

/** Builds an FSE decoding table from the normalized counts in `room`, which it overwrites. */
export function buildFseTable(table: usize, symbolCount: u32, log: u32, room: usize): void {
  spreadSymbols(room, symbolCount, log, room + SPREAD);
  for (let index: u32 = 0; index < <u32>(1 << log); index++) {
    const symbol = <u32>load<u8>(room + index, SPREAD);
    const rank = <u32>abs(<i32>load<i16>(room + (symbol << 1)));
    const bits = log - highestBit(rank);
    const state = stateAt(table, index);
    store<i16>(room + (symbol << 1), rank + 1);
    state.value = symbol;
    state.bits = <u8>bits;
    state.next = <u16>((rank << bits) - (1 << log));
  }
}

export function fseLogAt(description: usize): u32 {
  return (load<u8>(description) & 15) + 5;
}

/** Builds the table that a description gives. Returns where that ends, or 0 if it is not sound. */
export function readFseTable(table: usize, start: usize, symbolCount: u32, maxLog: u32, room: usize): usize {
  const log = fseLogAt(start);
  if (log > maxLog) return 0;
  clearBytes(room, SPREAD);
  let position: u32 = 4;
  let left: u32 = 1 << log;
  for (let symbol: u32 = 0; left > 0; symbol++) {
    if (symbol >= symbolCount) return 0;
    // A share is stored plus one, and the smallest values take a bit less.
    const width = highestBit(left + 1);
    const shortValues: u32 = (2 << width) - 2 - left;
    const bits = load<u32>(start + (position >> 3)) >> (position & 7);
    let value = bits & ((1 << width) - 1);
    position += width;
    if (value >= shortValues) {
      if (bits & (1 << width)) value += (1 << width) - shortValues;
      position++;
    }
    store<i16>(room + (symbol << 1), value - 1);
    left -= value ? value - 1 : 1;
    for (let zeros: u32 = value === 1 ? 3 : 0; zeros === 3 && symbol < symbolCount; position += 2) {
      zeros = (load<u16>(start + (position >> 3)) >> (<u16>position & 7)) & 3;
      symbol += zeros;
    }
  }
  buildFseTable(table, symbolCount, log, room);
  return start + ((position + 7) >> 3);
}

/** Two states take turns until the stream runs out. Returns how many weights there are, or 0. */
function readCodedWeights(start: usize, end: usize, room: usize): u32 {
  const table = room + WEIGHT_TABLE;
  const log = fseLogAt(start);
  const stream = readFseTable(table, start, MAX_HUFFMAN_BITS + 1, MAX_WEIGHT_LOG, room);
  let left = stream && stream < end ? bitsOfStream(stream, end - stream) : -1;
  if (left < <i32>(2 * log)) return 0;
  let state = stateAt(table, topBits(windowOf(stream, left), log));
  let other = stateAt(table, topBits(windowOf(stream, left - log), log));
  left -= 2 * log;
  for (let count: u32 = 0; count < 254; count++) {
    store<u8>(room + count, state.value, WEIGHTS);
    if (left < <i32>state.bits) {
      store<u8>(room + count + 1, other.value, WEIGHTS);
      return count + 2;
    }
    const next = stateAt(table, state.next + topBits(windowOf(stream, left), state.bits));
    left -= state.bits;
    state = other;
    other = next;
  }
  return 0;
}

/**
 * Builds a table by the next `MAX_HUFFMAN_BITS`, whose entries have a code's length in one byte and its symbol in the
 * next. Returns where the description ends, or 0 if it is not sound.
 */
export function readHuffmanTable(table: usize, start: usize, room: usize): usize {
  const weights = room + WEIGHTS;
  const header = <u32>load<u8>(start++);
  const isCoded = header < 128;
  const end = start + (isCoded ? header : (header - 126) >> 1);
  const count = isCoded ? readCodedWeights(start, end, room) : header - 127;
  let total: u32 = 0;
  for (let symbol: u32 = 0; symbol < count; symbol++) {
    if (!isCoded) store<u8>(weights + symbol, (<u32>load<u8>(start + (symbol >> 1)) >> (symbol & 1 ? 0 : 4)) & 15);
    total += (1 << (<u32>load<u8>(weights + symbol))) >> 1;
  }
  if (total === 0) return 0;
  // The last symbol has the weight that completes a power of two.
  const longest = highestBit(total) + 1;
  const rest = (1 << longest) - total;
  if (longest > MAX_HUFFMAN_BITS || rest & (rest - 1)) return 0;
  store<u8>(weights + count, highestBit(rest) + 1);
  for (let weight: u32 = 1; weight <= longest; weight++) {
    const length = longest + 1 - weight;
    for (let symbol: u32 = 0; symbol <= count; symbol++) {
      if (<u32>load<u8>(weights + symbol) !== weight) continue;
      for (const last = table + (2 << (MAX_HUFFMAN_BITS - length)); table < last; table += 2)
        store<u16>(table, (symbol << 8) | length);
    }
  }
  return end;
}
