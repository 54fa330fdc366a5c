// A mask is a bitmap of some of a chunk's rows, whose bits past the last row are clear. The address 0 stands for all rows.

import { lowBits } from '../vector/bitmap';
import { IS_FALSE, IS_NULL, IS_TRUE } from './logic';

/** The bits of the 64 rows from `first` on. */
function wordOf(mask: usize, first: u32, count: u32): u64 {
  return (mask ? load<u64>(mask + (first >> 3)) : u64.MAX_VALUE) & lowBits(count - first);
}

/** A mask with a bit for each of the next 64 BOOLEANs. */
function truthsAt(values: usize): u64 {
  let truths: u64 = 0;
  for (let bit: u32 = 0; bit < 64; bit += 16) {
    const lanes = values + (bit << 2);
    const low = i16x8.narrow_i32x4_s(v128.load(lanes), v128.load(lanes, 16));
    const high = i16x8.narrow_i32x4_s(v128.load(lanes, 32), v128.load(lanes, 48));
    truths |= (<u64>i8x16.bitmask(i16x8.shl(i8x16.narrow_i16x8_u(low, high), 7))) << bit;
  }
  return truths;
}

/**
 * Parts a mask into the rows whose BOOLEAN is one of `wanted` and the others, and returns how many the first are. The
 * values may be of any type if TRUE and FALSE are treated alike.
 */
export function splitMask(
  wanted: u32,
  values: usize,
  validity: usize,
  mask: usize,
  count: u32,
  matching: usize,
  others: usize,
): u32 {
  const ifTrue = -(<u64>((wanted & IS_TRUE) !== 0));
  const ifFalse = -(<u64>((wanted & IS_FALSE) !== 0));
  const ifNull = -(<u64>((wanted & IS_NULL) !== 0));
  let matched: u64 = 0;
  for (let first: u32 = 0; first < count; first += 64) {
    const rows = inline.always(wordOf(mask, first, count));
    const valid = inline.always(wordOf(validity, first, count));
    const truths = rows && ifTrue !== ifFalse ? inline.always(truthsAt(values + (first << 2))) : 0;
    const matches = rows & ((valid & ((truths & ifTrue) | (~truths & ifFalse))) | (~valid & ifNull));
    store<u64>(matching + (first >> 3), matches);
    store<u64>(others + (first >> 3), rows & ~matches);
    matched += popcnt(matches);
  }
  return <u32>matched;
}

/** Copies the values of the mask's rows to the same rows of `out`, without a branch for each. The mask is not 0. */
export function blendValues(width: u32, mask: usize, values: usize, count: u32, out: usize): void {
  const rowsPerVector = 16 / width;
  const firstBits = width === 4 ? i32x4(1, 2, 4, 8) : width === 8 ? i32x4(1, 1, 2, 2) : i32x4.splat(1);
  for (let first: u32 = 0; first < count; first += 32) {
    const word = load<u32>(mask + (first >> 3));
    if (!word) continue;
    const words = i32x4.splat(word);
    let bits = firstBits;
    for (let offset = first * width, end = min(first + 32, count) * width; offset < end; offset += 16) {
      const taken = i32x4.eq(v128.and(words, bits), bits);
      v128.store(out + offset, v128.bitselect(v128.load(values + offset), v128.load(out + offset), taken));
      bits = i32x4.shl(bits, rowsPerVector);
    }
  }
}

/** Copies the validity of the mask's rows to the same rows of `out`. */
export function blendValidity(mask: usize, validity: usize, count: u32, out: usize): void {
  for (let first: u32 = 0; first < count; first += 64) {
    const rows = wordOf(mask, first, count);
    const word = out + (first >> 3);
    store<u64>(word, (load<u64>(word) & ~rows) | (wordOf(validity, first, count) & rows));
  }
}

/** Writes the BOOLEAN `truth` for the rows of the mask, and its negation for the others. */
export function maskToBooleans(mask: usize, truth: bool, count: u32, out: usize): void {
  const outside = i32x4.splat(<i32>!truth);
  for (let first: u32 = 0; first < count; first += 32) {
    const words = i32x4.splat(mask ? load<u32>(mask + (first >> 3)) : -1);
    let bits = i32x4(1, 2, 4, 8);
    for (let offset = first << 2, end = min(first + 32, count) << 2; offset < end; offset += 16) {
      v128.store(out + offset, v128.xor(i32x4.min_u(v128.and(words, bits), i32x4.splat(1)), outside));
      bits = i32x4.shl(bits, 4);
    }
  }
}
