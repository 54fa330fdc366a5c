// What ZSTD's decoder and encoder share. RFC 8878 describes the format.

export const ZSTD_BLOCK_BYTES: u32 = 1 << 17;
export const MAX_HUFFMAN_BITS: u32 = 11;
export const MAX_WEIGHT_LOG: u32 = 6;
export const MAX_FSE_LOG: u32 = 9;
export const MAX_FSE_SYMBOLS: u32 = 64;

/** The three numbers of a sequence, in the order of their tables. Each is a symbol, and then some extra bits. */
export enum SequenceField {
  Literals,
  Offset,
  Match,
}

// biome-ignore format: a table
const LITERALS_EXTRA_BITS: usize = memory.data<u8>([
  0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 1, 1, 1, 1, 2, 2, 3, 3, 4, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16,
]);
// biome-ignore format: a table
const MATCH_EXTRA_BITS: usize = memory.data<u8>([
  0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0,
  1, 1, 1, 1, 2, 2, 3, 3, 4, 4, 5, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16,
]);

export function symbolCountOf(field: SequenceField): u32 {
  return field === SequenceField.Literals ? 36 : field === SequenceField.Offset ? 32 : 53;
}

export function maxLogOf(field: SequenceField): u32 {
  return field === SequenceField.Offset ? MAX_FSE_LOG - 1 : MAX_FSE_LOG;
}

export function extraBitsOf(field: SequenceField, symbol: u32): u32 {
  if (field === SequenceField.Offset) return symbol;
  return load<u8>((field === SequenceField.Literals ? LITERALS_EXTRA_BITS : MATCH_EXTRA_BITS) + symbol);
}

/** Writes the least number of each symbol in 32 bits. Each symbol's numbers follow those of the one before. */
export function fillBaselines(field: SequenceField, out: usize): void {
  let baseline: u32 = field === SequenceField.Literals ? 0 : field === SequenceField.Offset ? 1 : 3;
  for (let symbol: u32 = 0; symbol < symbolCountOf(field); symbol++) {
    store<u32>(out + (symbol << 2), baseline);
    baseline += 1 << extraBitsOf(field, symbol);
  }
}

export function highestBit(value: u32): u32 {
  return 31 - clz(value);
}

/**
 * Gives each state of an FSE table its symbol, in a byte. `shares` has a signed 16-bit number for each symbol: how many
 * states it gets, or -1 for one at the table's end. They must come to all the states.
 */
export function spreadSymbols(shares: usize, symbolCount: u32, log: u32, out: usize): void {
  const size: u32 = 1 << log;
  let spreadEnd = size;
  for (let symbol: u32 = 0; symbol < symbolCount; symbol++)
    if (load<i16>(shares + (symbol << 1)) < 0) store<u8>(out + --spreadEnd, symbol);
  let state: u32 = 0;
  for (let symbol: u32 = 0; symbol < symbolCount; symbol++) {
    for (let left = <i32>load<i16>(shares + (symbol << 1)); left > 0; left--) {
      store<u8>(out + state, symbol);
      do state = (state + (size >> 1) + (size >> 3) + 3) & (size - 1);
      while (state >= spreadEnd);
    }
  }
}
