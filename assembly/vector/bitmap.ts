// Bitmaps are whole 64-bit words, lowest bit first, as in Arrow. Bits past the last row hold anything.
// In a validity bitmap a set bit is a value, and the address 0 stands for "no NULLs".

import { gatherEightBits } from './gather';

export function getBit(bitmap: usize, index: u32): u32 {
  return (<u32>load<u8>(bitmap + (index >> 3)) >> (index & 7)) & 1;
}

export function putBit(bitmap: usize, index: u32, bit: u32): void {
  const byte = bitmap + (index >> 3);
  store<u8>(byte, (<u32>load<u8>(byte) & ~(1 << (index & 7))) | (bit << (index & 7)));
}

export function isValid(validity: usize, index: u32): bool {
  return validity === 0 || getBit(validity, index) !== 0;
}

/** The 64 bits from `index` on, which need not be aligned. */
export function wordAt(bitmap: usize, index: u32): u64 {
  const address = bitmap + (index >> 3);
  const shift = <u64>(index & 7);
  return (load<u64>(address) >> shift) | (((<u64>load<u8>(address, 8)) << 1) << (63 - shift));
}

/** A word whose lowest `count` bits are set, all of them from 64 on. */
export function lowBits(count: u32): u64 {
  return count >= 64 ? u64.MAX_VALUE : ((<u64>1) << count) - 1;
}

/** Leaves the target's earlier bits alone. A source of 0 sets every bit. */
export function copyBits(source: usize, from: u32, count: u32, target: usize, to: u32): void {
  let done: u32 = 0;
  while (done < count) {
    const address = target + (((to + done) >> 6) << 3);
    const kept = (to + done) & 63;
    const bits = source ? wordAt(source, from + done) : u64.MAX_VALUE;
    store<u64>(address, (load<u64>(address) & lowBits(kept)) | (bits << kept));
    done += 64 - kept;
  }
}

export function andBits(left: usize, right: usize, count: u32, out: usize): void {
  for (let byte: u32 = 0; byte << 3 < count; byte += 8) {
    store<u64>(out + byte, load<u64>(left + byte) & load<u64>(right + byte));
  }
}

export function countBits(bitmap: usize, count: u32): u32 {
  let total: u64 = 0;
  for (let row: u32 = 0; row < count; row += 64) total += popcnt(load<u64>(bitmap + (row >> 3)) & lowBits(count - row));
  return <u32>total;
}

/**
 * Copies to each bit of `out`, from `start` to before `end`, the bit of `bitmap` that the index at the same place
 * picks.
 */
export function gatherBitsBetween<Index>(bitmap: usize, indices: usize, start: u32, end: u32, out: usize): void {
  for (let row = start; row < end; row++) {
    if ((row & 7) === 0) {
      for (; row + 8 <= end; row += 8)
        store<u8>(out + (row >> 3), inline.always(gatherEightBits<Index>(bitmap, indices + row * sizeof<Index>())));
      if (row === end) return;
    }
    putBit(out, row, getBit(bitmap, load<u32>(indices + row * sizeof<Index>())));
  }
}

export function gatherBits(bitmap: usize, indices: usize, count: u32, out: usize): void {
  gatherBitsBetween<u32>(bitmap, indices, 0, count, out);
}
