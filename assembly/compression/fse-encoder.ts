// Writes FSE codes. A state is kept as its number plus the table's size.

import { clearBytes } from '../memory/bytes';
import { BitWriter, endBits, putBits, startBits } from './bit-writer';
import { highestBit, MAX_FSE_LOG, MAX_FSE_SYMBOLS, spreadSymbols } from './zstd-format';

// An encoder has these arrays: the symbols' shares, where the states of each start, and the states by symbol.
const STARTS: u32 = 2 * MAX_FSE_SYMBOLS;
const STATES: u32 = STARTS + 2 * MAX_FSE_SYMBOLS;
const SPREAD: u32 = STATES + (2 << MAX_FSE_LOG);
const COUNTS: u32 = SPREAD + (1 << MAX_FSE_LOG);
export const FSE_ENCODER_BYTES: u32 = COUNTS + 4 * MAX_FSE_SYMBOLS;

function shareOf(encoder: usize, symbol: u32): u32 {
  return load<u16>(encoder + (symbol << 1));
}

/** Shares the states out by how often each symbol occurs. Two at least get some, since one may not have them all. */
function chooseShares(encoder: usize, symbols: usize, count: u32, log: u32): void {
  clearBytes(encoder + COUNTS, 4 * MAX_FSE_SYMBOLS);
  for (let index: u32 = 0; index < count; index++) {
    const counter = encoder + ((<u32>load<u8>(symbols + index)) << 2);
    store<u32>(counter, load<u32>(counter, COUNTS) + 1, COUNTS);
  }
  const isAlone = load<u32>(encoder + ((<u32>load<u8>(symbols)) << 2), COUNTS) === count;
  if (isAlone) store<u32>(encoder + (load<u8>(symbols) ? 0 : 4), 1, COUNTS);
  let excess = -(1 << log);
  for (let symbol: u32 = 0; symbol < MAX_FSE_SYMBOLS; symbol++) {
    const occurrences = load<u32>(encoder + (symbol << 2), COUNTS);
    const share = occurrences ? max<u32>(1, ((occurrences << log) + (count >> 1)) / count) : 0;
    store<u16>(encoder + (symbol << 1), share);
    excess += share;
  }
  while (excess !== 0) {
    let largest: u32 = 0;
    for (let symbol: u32 = 1; symbol < MAX_FSE_SYMBOLS; symbol++)
      if (shareOf(encoder, symbol) > shareOf(encoder, largest)) largest = symbol;
    const taken = min<i32>(excess, (shareOf(encoder, largest) + 3) >> 2);
    store<u16>(encoder + (largest << 1), shareOf(encoder, largest) - taken);
    excess -= taken;
  }
}

/** Writes what `readFseTable` reads. */
function describeShares(encoder: usize, log: u32, writer: BitWriter): void {
  putBits(writer, log - 5, 4);
  for (let symbol: u32 = 0, left: u32 = 1 << log; left > 0; symbol++) {
    const value = shareOf(encoder, symbol) + 1;
    const width = highestBit(left + 1);
    const shortValues: u32 = (2 << width) - 2 - left;
    putBits(writer, value >> width ? value + shortValues : value, width + <u32>(value >= shortValues));
    left -= value - 1;
    for (let zeros: u32 = value === 1 ? 3 : 0; zeros === 3; symbol += zeros) {
      zeros = 0;
      while (zeros < 3 && shareOf(encoder, symbol + zeros + 1) === 0) zeros++;
      putBits(writer, zeros, 2);
    }
  }
}

/** Makes the encoder for these symbols, which are a byte each, and describes it at `out`. Returns where that ends. */
export function startFse(encoder: usize, symbols: usize, count: u32, log: u32, writer: BitWriter, out: usize): usize {
  chooseShares(encoder, symbols, count, log);
  spreadSymbols(encoder, MAX_FSE_SYMBOLS, log, encoder + SPREAD);
  for (let symbol: u32 = 0, end: u32 = 0; symbol < MAX_FSE_SYMBOLS; symbol++) {
    end += shareOf(encoder, symbol);
    store<u16>(encoder + (symbol << 1), end, STARTS);
  }
  for (let state = (1 << log) - 1; state >= 0; state--) {
    const start = encoder + ((<u32>load<u8>(encoder + state, SPREAD)) << 1);
    const place = <u32>load<u16>(start, STARTS) - 1;
    store<u16>(start, place, STARTS);
    store<u16>(encoder + (place << 1), state + (1 << log), STATES);
  }
  startBits(writer, out);
  describeShares(encoder, log, writer);
  return endBits(writer);
}

function stateOf(encoder: usize, symbol: u32, rank: u32): u32 {
  return load<u16>(encoder + ((<u32>load<u16>(encoder + (symbol << 1), STARTS) + rank) << 1), STATES);
}

/** The state for the last symbol. It is one that reads at least a bit, by which a decoder sees a stream's end. */
export function lastStateOf(encoder: usize, symbol: u32): u32 {
  return stateOf(encoder, symbol, 0);
}

/** Gives the state of the symbol before, and writes the bits that lead from there to this one. */
export function putSymbol(encoder: usize, state: u32, symbol: u32, writer: BitWriter): u32 {
  const share = shareOf(encoder, symbol);
  let bits = clz(share) - clz(state);
  bits -= <u32>(state >> bits < share);
  inline.always(putBits(writer, state, bits));
  return stateOf(encoder, symbol, (state >> bits) - share);
}
