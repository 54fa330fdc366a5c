// Deflate, as RFC 1951 describes it. Bits are read from the lowest, and a code starts with its highest.

import { clearBytes, copyBytes } from '../memory/bytes';
import { copyMatch } from './copy';
import { Expansion, StepOutcome } from './expansion';

const STORED_BLOCK: u32 = 0;
const FIXED_BLOCK: u32 = 1;
const DYNAMIC_BLOCK: u32 = 2;
const END_OF_BLOCK: u32 = 256;
const LITERAL_SYMBOLS: u32 = 288;
const DISTANCE_SYMBOLS: u32 = 32;
const LENGTH_SYMBOLS: u32 = 19;
const MAX_CODE_BITS: u32 = 15;
const LENGTH_ORDER: usize = memory.data<u8>([16, 17, 18, 0, 8, 7, 9, 6, 10, 5, 11, 4, 12, 3, 13, 2, 14, 1, 15]);

// A code is a table by the next `QUICK_BITS`, the count of symbols of each length, and the symbols in the order of their
// codes. All have 16 bits. An entry of the table is a symbol above 4 bits of length, or 0 where the code is longer.
const QUICK_BITS: u32 = 11;
const COUNTS: u32 = 2 << QUICK_BITS;
const SORTED: u32 = COUNTS + 32;
const CODE_BYTES: u32 = SORTED + 2 * LITERAL_SYMBOLS;
const NO_SYMBOL: u32 = 511 << 4;

/** Holds the bit of the input's first byte at which the next block starts, two codes, and their lengths. It starts zeroed. */
export const INFLATE_ROOM_BYTES: u32 = 1 << 14;
const LITERAL_CODE: u32 = 16;
const DISTANCE_CODE: u32 = LITERAL_CODE + CODE_BYTES;
const LENGTHS: u32 = DISTANCE_CODE + CODE_BYTES;

/** Reads at least 57 bits. `position` counts bits from the start of the whole memory. */
function bitsAt(position: u64): u64 {
  return load<u64>(<usize>(position >> 3)) >> (position & 7);
}

function reversed(code: u32, length: u32): u32 {
  code = ((code & 0x5555) << 1) | ((code >> 1) & 0x5555);
  code = ((code & 0x3333) << 2) | ((code >> 2) & 0x3333);
  code = ((code & 0x0f0f) << 4) | ((code >> 4) & 0x0f0f);
  return (((code & 0xff) << 8) | (code >> 8)) >> (16 - length);
}

/** Gives false if there are more codes than their lengths have room for. */
function buildCode(table: usize, lengths: usize, symbolCount: u32): bool {
  clearBytes(table, SORTED);
  let code: u32 = 0;
  let sorted = table + SORTED;
  for (let length: u32 = 1; length <= MAX_CODE_BITS; length++, code <<= 1) {
    const first = code;
    for (let symbol: u32 = 0; symbol < symbolCount; symbol++) {
      if (<u32>load<u8>(lengths + symbol) !== length) continue;
      if (code >> length) return false;
      store<u16>(sorted, symbol);
      sorted += 2;
      if (length <= QUICK_BITS)
        for (let at = reversed(code, length); at < 1 << QUICK_BITS; at += 1 << length)
          store<u16>(table + (at << 1), (symbol << 4) | length);
      code++;
    }
    store<u16>(table + (length << 1), code - first, COUNTS);
  }
  return true;
}

function longEntryOf(table: usize, bits: u32): u32 {
  let rank: u32 = 0;
  let before: u32 = 0;
  for (let length: u32 = 1; length <= MAX_CODE_BITS; length++, bits >>= 1) {
    const count = <u32>load<u16>(table + (length << 1), COUNTS);
    rank = (rank << 1) | (bits & 1);
    if (rank < count) return ((<u32>load<u16>(table + ((before + rank) << 1), SORTED)) << 4) | length;
    rank -= count;
    before += count;
  }
  return NO_SYMBOL;
}

function entryOf(table: usize, bits: u64): u32 {
  const entry = <u32>load<u16>(table + ((<u32>bits & ((1 << QUICK_BITS) - 1)) << 1));
  return entry ? entry : longEntryOf(table, <u32>bits);
}

function buildFixedCodes(room: usize): void {
  for (let symbol: u32 = 0; symbol < LITERAL_SYMBOLS + DISTANCE_SYMBOLS; symbol++) {
    const length = symbol < 144 ? 8 : symbol < 256 ? 9 : symbol < 280 ? 7 : symbol < LITERAL_SYMBOLS ? 8 : 5;
    store<u8>(room + symbol, length, LENGTHS);
  }
  buildCode(room + LITERAL_CODE, room + LENGTHS, LITERAL_SYMBOLS);
  buildCode(room + DISTANCE_CODE, room + LENGTHS + LITERAL_SYMBOLS, DISTANCE_SYMBOLS);
}

/** Gives the position after the codes' description, or 0. That is under 600 bytes long, and so may be read unchecked. */
function readDynamicCodes(room: usize, position: u64): u64 {
  const lengths = room + LENGTHS;
  const header = <u32>bitsAt(position);
  const literalCount = (header & 31) + 257;
  const total = literalCount + ((header >> 5) & 31) + 1;
  position += 14;
  clearBytes(lengths, LENGTH_SYMBOLS);
  for (let index: u32 = 0; index < ((header >> 10) & 15) + 4; index++, position += 3)
    store<u8>(lengths + load<u8>(LENGTH_ORDER + index), <u32>bitsAt(position) & 7);
  if (!buildCode(room + LITERAL_CODE, lengths, LENGTH_SYMBOLS)) return 0;
  for (let filled: u32 = 0; filled < total; ) {
    const entry = entryOf(room + LITERAL_CODE, bitsAt(position));
    const symbol = entry >> 4;
    if (symbol >= LENGTH_SYMBOLS || (symbol === 16 && filled === 0)) return 0;
    position += entry & 15;
    // 16 repeats the last length, and 17 and 18 repeat zero.
    const extraBits: u32 = symbol < 16 ? 0 : symbol === 18 ? 7 : symbol - 14;
    const repeats = (symbol < 16 ? 1 : symbol === 18 ? 11 : 3) + (<u32>bitsAt(position) & ((1 << extraBits) - 1));
    const length = symbol < 16 ? symbol : symbol === 16 ? <u32>load<u8>(lengths + filled - 1) : 0;
    position += extraBits;
    if (filled + repeats > total) return 0;
    for (const end = filled + repeats; filled < end; filled++) store<u8>(lengths + filled, length);
  }
  const areSound =
    buildCode(room + LITERAL_CODE, lengths, literalCount) &&
    buildCode(room + DISTANCE_CODE, lengths + literalCount, total - literalCount);
  return areSound ? position : 0;
}

/** Gives the position after the block, or 0. */
function expandSymbols(state: Expansion, room: usize, position: u64): u64 {
  const end = (<u64>state.inputEnd) << 3;
  const outputEnd = state.outputEnd;
  let output = state.output;
  while (position < end && output <= outputEnd) {
    let bits = inline.always(bitsAt(position));
    let entry = inline.always(entryOf(room + LITERAL_CODE, bits));
    if (entry >> 4 < END_OF_BLOCK) {
      // The bits at hand are enough for three literals.
      let left = 3;
      do {
        store<u8>(output++, entry >> 4);
        bits >>= entry & 15;
        position += entry & 15;
        entry = inline.always(entryOf(room + LITERAL_CODE, bits));
      } while (--left && entry >> 4 < END_OF_BLOCK);
      continue;
    }
    bits >>= entry & 15;
    position += entry & 15;
    if (entry >> 4 === END_OF_BLOCK) {
      state.output = output;
      return position;
    }
    // Beyond the first few, each four lengths and each two distances have one more extra bit.
    const lengthCode = (entry >> 4) - 257;
    const lengthBits = select<u32>((lengthCode >> 2) - 1, 0, lengthCode - 4 < 24);
    const shortest = select<u32>((4 | (lengthCode & 3)) << lengthBits, lengthCode, lengthCode >= 4);
    const length = select<u32>(255, shortest, lengthCode === 28) + 3 + (<u32>bits & ((1 << lengthBits) - 1));
    bits >>= lengthBits;
    entry = inline.always(entryOf(room + DISTANCE_CODE, bits));
    const distanceCode = entry >> 4;
    const distanceBits = select<u32>((distanceCode >> 1) - 1, 0, distanceCode >= 2);
    const nearest = select<u32>((2 | (distanceCode & 1)) << distanceBits, distanceCode, distanceCode >= 2);
    const distance = nearest + 1 + (<u32>(bits >> (entry & 15)) & ((1 << distanceBits) - 1));
    position += lengthBits + (entry & 15) + distanceBits;
    if (lengthCode > 28 || distanceCode > 29 || distance > output - state.outputStart || length > outputEnd - output)
      return 0;
    inline.always(copyMatch(output, distance, length));
    output += length;
  }
  return 0;
}

function copyStoredBlock(state: Expansion, position: u64): u64 {
  const header = <usize>((position + 7) >> 3);
  const length = <u32>load<u16>(header);
  const isSound = (length ^ load<u16>(header, 2)) === 0xffff;
  if (!isSound || <u64>header + 4 + length > <u64>state.inputEnd || length > state.outputEnd - state.output) return 0;
  copyBytes(state.output, header + 4, length);
  state.output += length;
  return (<u64>(header + 4 + length)) << 3;
}

/** Expands one block. After the last, the input goes on at a whole byte. */
export function inflateBlock(state: Expansion, room: usize): StepOutcome {
  let position = ((<u64>state.input) << 3) + load<u32>(room);
  const header = <u32>bitsAt(position);
  const kind = (header >> 1) & 3;
  position += 3;
  if (kind === STORED_BLOCK) position = copyStoredBlock(state, position);
  else {
    if (kind === FIXED_BLOCK) buildFixedCodes(room);
    else position = kind === DYNAMIC_BLOCK ? readDynamicCodes(room, position) : 0;
    if (position) position = expandSymbols(state, room, position);
  }
  if (!position || position > (<u64>state.inputEnd) << 3) return StepOutcome.Damaged;
  if (header & 1) position = (position + 7) & ~7;
  state.input = <usize>(position >> 3);
  store<u32>(room, <u32>position & 7);
  return header & 1 ? StepOutcome.Finished : StepOutcome.Unfinished;
}
