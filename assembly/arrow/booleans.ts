import { getBit } from '../vector/bitmap';

/** Packs 32-bit values of 0 or 1 into a bitmap. */
export function packBooleans(values: usize, count: u32, out: usize): void {
  for (let row: u32 = 0; row < count; row += 8) {
    const lanes = values + (row << 2);
    const narrowed = i16x8.narrow_i32x4_s(v128.load(lanes), v128.load(lanes, 16));
    store<u8>(out + (row >> 3), i16x8.bitmask(i16x8.shl(narrowed, 15)));
  }
}

export function unpackBooleans(bitmap: usize, count: u32, out: usize): void {
  for (let row: u32 = 0; row < count; row++) store<u32>(out + (row << 2), getBit(bitmap, row));
}
