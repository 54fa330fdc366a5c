/** Four numbers, shifted up to end at bit 25 or below, still lie within their lanes. */
const MAX_LANE_BITS: u32 = 25;

/** The shuffle that moves into each lane the four bytes of the number that starts at that lane's bit. */
function bytesOfLanes(starts: v128): v128 {
  return i32x4.add(i32x4.mul(i32x4.shr_u(starts, 3), i32x4.splat(0x01010101)), i32x4.splat(0x03020100));
}

/** Lanes cannot be shifted by different amounts. A product by these moves each number to the top of its lane. */
function factorsOfLanes(starts: v128, bitWidth: u32): v128 {
  const powers = i8x16(-128, 64, 32, 16, 8, 4, 2, 1, 0, 0, 0, 0, 0, 0, 0, 0);
  const indices = v128.or(v128.and(starts, i32x4.splat(7)), i32x4.splat(0x08080800));
  return i32x4.shl(i8x16.swizzle(powers, indices), MAX_LANE_BITS - bitWidth);
}

/** Reads numbers of up to 32 bits that lie side by side, from a bit below 8 on. Returns the greatest. */
export function unpackNumbers(bytes: usize, bit: u32, bitWidth: u32, count: u32, out: usize): u32 {
  const end = out + (count << 2);
  let highest: u32 = 0;
  if (count >= 8 && bitWidth - 1 < MAX_LANE_BITS) {
    const steps = i32x4.mul(i32x4(0, 1, 2, 3), i32x4.splat(bitWidth));
    const half = bit + 4 * bitWidth;
    const lowStarts = i32x4.add(steps, i32x4.splat(bit));
    const highStarts = i32x4.add(steps, i32x4.splat(half & 7));
    const lowBytes = bytesOfLanes(lowStarts);
    const highBytes = bytesOfLanes(highStarts);
    const lowFactors = factorsOfLanes(lowStarts, bitWidth);
    const highFactors = factorsOfLanes(highStarts, bitWidth);
    let highs = i32x4.splat(0);
    for (; out + 32 <= end; out += 32, bytes += bitWidth) {
      const low = i32x4.shr_u(i32x4.mul(i8x16.swizzle(v128.load(bytes), lowBytes), lowFactors), 32 - bitWidth);
      const upper = i8x16.swizzle(v128.load(bytes + (half >> 3)), highBytes);
      const high = i32x4.shr_u(i32x4.mul(upper, highFactors), 32 - bitWidth);
      v128.store(out, low);
      v128.store(out, high, 16);
      highs = i32x4.max_u(highs, i32x4.max_u(low, high));
    }
    highs = i32x4.max_u(highs, i32x4.shuffle(highs, highs, 2, 3, 0, 1));
    highest = max<u32>(i32x4.extract_lane(highs, 0), i32x4.extract_lane(highs, 1));
  }
  const mask = ((<u64>1) << bitWidth) - 1;
  for (; out < end; out += 4, bit += bitWidth) {
    const value = <u32>((load<u64>(bytes + (bit >> 3)) >> (bit & 7)) & mask);
    highest = max(highest, value);
    store<u32>(out, value);
  }
  return highest;
}
