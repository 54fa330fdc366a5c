// Tests 64 stored values at a time, in their stored width, and clears the bits of the rows that fail.

import { lowBits } from '../vector/bitmap';
import { gatherEightBytes } from '../vector/gather';
import { ordinalOfDouble } from '../vector/physical';

function ordinalsOfDoubles(doubles: v128): v128 {
  const canonical = f64x2.add(doubles, f64x2.splat(0));
  const ordinals = v128.xor(canonical, i64x2.shr_u(i64x2.shr_s(canonical, 63), 1));
  return v128.bitselect(ordinals, i64x2.splat(ordinalOfDouble(NaN)), f64x2.eq(doubles, doubles));
}

/** A mask that is all ones in the lanes whose value lies outside the interval. `Lane` is a signed integer, or `f64`. */
function outside<Lane>(address: usize, bias: v128, limit: v128): v128 {
  if (isFloat<Lane>()) return i64x2.gt_s(i64x2.add(ordinalsOfDoubles(v128.load(address)), bias), limit);
  return v128.gt<Lane>(v128.add<Lane>(v128.load(address), bias), limit);
}

function outsideOf8<Lane>(address: usize, bias: v128, limit: v128): v128 {
  if (sizeof<Lane>() === 2) return outside<Lane>(address, bias, limit);
  const first = inline.always(outsideOf4<Lane>(address, bias, limit));
  return i16x8.narrow_i32x4_s(first, inline.always(outsideOf4<Lane>(address + 4 * sizeof<Lane>(), bias, limit)));
}

function outsideOf4<Lane>(address: usize, bias: v128, limit: v128): v128 {
  if (sizeof<Lane>() === 4) return outside<Lane>(address, bias, limit);
  return i16x8.narrow_i32x4_s(outside<Lane>(address, bias, limit), outside<Lane>(address + 16, bias, limit));
}

/** Wider lanes are narrowed to bytes first, since taking the mask costs more than narrowing. */
function outsideOf16<Lane>(address: usize, bias: v128, limit: v128): u64 {
  if (sizeof<Lane>() === 1) return <u32>i8x16.bitmask(outside<Lane>(address, bias, limit));
  const first = inline.always(outsideOf8<Lane>(address, bias, limit));
  const second = inline.always(outsideOf8<Lane>(address + 8 * sizeof<Lane>(), bias, limit));
  return <u32>i8x16.bitmask(i8x16.narrow_i16x8_s(first, second));
}

function splat<Lane>(value: i64): v128 {
  if (isFloat<Lane>()) return i64x2.splat(value);
  return v128.splat<Lane>(<Lane>value);
}

/**
 * Keeps the rows from `low` to `high` or, when negated, the others. That is `value - low <= high - low` without sign,
 * and SIMD compares with sign, so both sides are shifted by half the lane's range.
 */
export function keepRange<Lane>(values: usize, low: i64, high: i64, negated: bool, words: u32, passing: usize): void {
  const halfRange = (<i64>1) << (sizeof<Lane>() * 8 - 1);
  const bias = splat<Lane>(halfRange - low);
  const limit = splat<Lane>(high - low + halfRange);
  const flip: u64 = negated ? 0 : u64.MAX_VALUE;
  const step = 16 * sizeof<Lane>();
  for (let word: u32 = 0; word < words; word++) {
    const before = load<u64>(passing + (word << 3));
    if (before === 0) continue;
    const address = values + word * 4 * step;
    const failing =
      inline.always(outsideOf16<Lane>(address, bias, limit)) |
      (inline.always(outsideOf16<Lane>(address + step, bias, limit)) << 16) |
      (inline.always(outsideOf16<Lane>(address + 2 * step, bias, limit)) << 32) |
      (inline.always(outsideOf16<Lane>(address + 3 * step, bias, limit)) << 48);
    store<u64>(passing + (word << 3), before & (failing ^ flip));
  }
}

// With more rows left in a word than this, testing all 64 without a branch is quicker.
const MAX_SPARSE_ROWS: u64 = 12;

function flagsOf64<Code>(flags: usize, mask: u32, codes: usize): u64 {
  let bits: u64 = 0;
  for (let row: u64 = 0; row < 64; row += 8, codes += 8 * sizeof<Code>())
    bits |= (<u64>i8x16.bitmask(i16x8.shl(inline.always(gatherEightBytes<Code>(flags, 0, mask, codes)), 7))) << row;
  return bits;
}

/**
 * Keeps the rows whose stored number has a 1 in `flags`, a byte for each number. The rows that still pass hold at most
 * `largest`. The others may hold anything, so `flags` must be readable up to the next power of two.
 */
export function keepFlagged(codes: usize, width: u32, flags: usize, largest: u32, words: u32, passing: usize): void {
  const mask = <u32>lowBits(32 - clz(largest));
  for (let word: u32 = 0; word < words; word++) {
    const rows = load<u64>(passing + (word << 3));
    const address = codes + (word << 6) * width;
    let kept: u64 = 0;
    if (popcnt(rows) <= MAX_SPARSE_ROWS) {
      for (let pending = rows; pending !== 0; pending &= pending - 1) {
        const bit = ctz(pending);
        kept |= (<u64>load<u8>(flags + (load<u32>(address + <u32>bit * width) & mask))) << bit;
      }
    } else if (width === 1) kept = inline.always(flagsOf64<u8>(flags, mask, address));
    else if (width === 2) kept = inline.always(flagsOf64<u16>(flags, mask, address));
    else kept = inline.always(flagsOf64<u32>(flags, mask, address));
    store<u64>(passing + (word << 3), rows & kept);
  }
}
