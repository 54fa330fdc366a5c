// WebAssembly has no gather, so these kernels load each value straight into its lane, which takes half the instructions
// of a plain loop. `Index` is the type of the numbers that pick the values. Only the low half of a row ref, a `u64`,
// counts.

function addressOf<Index>(source: usize, index: Index, shift: u32): usize {
  return source + ((<u32>index) << shift);
}

/** Four words from an array whose elements are `1 << shift` bytes apart. */
export function gatherFour<Index>(source: usize, shift: u32, indices: usize): v128 {
  let lanes = v128.load32_zero(addressOf(source, load<Index>(indices), shift));
  lanes = v128.load32_lane(addressOf(source, load<Index>(indices, sizeof<Index>()), shift), lanes, 1);
  lanes = v128.load32_lane(addressOf(source, load<Index>(indices, 2 * sizeof<Index>()), shift), lanes, 2);
  return v128.load32_lane(addressOf(source, load<Index>(indices, 3 * sizeof<Index>()), shift), lanes, 3);
}

/** Works as `gatherFour` does, for two words of 64 bits. */
export function gatherTwo<Index>(source: usize, shift: u32, indices: usize): v128 {
  const first = v128.load64_zero(addressOf(source, load<Index>(indices), shift));
  return v128.load64_lane(addressOf(source, load<Index>(indices, sizeof<Index>()), shift), first, 1);
}

function byteOf<Index>(bytes: usize, index: Index, shift: u32, mask: u32): usize {
  return bytes + ((<u32>index >> shift) & mask);
}

/** Fills the low eight lanes with the bytes at `(index >> shift) & mask`. */
export function gatherEightBytes<Index>(bytes: usize, shift: u32, mask: u32, indices: usize): v128 {
  let lanes = v128.load8_lane(byteOf(bytes, load<Index>(indices), shift, mask), i32x4.splat(0), 0);
  lanes = v128.load8_lane(byteOf(bytes, load<Index>(indices, sizeof<Index>()), shift, mask), lanes, 1);
  lanes = v128.load8_lane(byteOf(bytes, load<Index>(indices, 2 * sizeof<Index>()), shift, mask), lanes, 2);
  lanes = v128.load8_lane(byteOf(bytes, load<Index>(indices, 3 * sizeof<Index>()), shift, mask), lanes, 3);
  lanes = v128.load8_lane(byteOf(bytes, load<Index>(indices, 4 * sizeof<Index>()), shift, mask), lanes, 4);
  lanes = v128.load8_lane(byteOf(bytes, load<Index>(indices, 5 * sizeof<Index>()), shift, mask), lanes, 5);
  lanes = v128.load8_lane(byteOf(bytes, load<Index>(indices, 6 * sizeof<Index>()), shift, mask), lanes, 6);
  return v128.load8_lane(byteOf(bytes, load<Index>(indices, 7 * sizeof<Index>()), shift, mask), lanes, 7);
}

/** Four indices of 4 or 8 bytes, in lanes of 32 bits. */
function fourIndices<Index>(indices: usize): v128 {
  if (sizeof<Index>() === 4) return v128.load(indices);
  return i32x4.shuffle(v128.load(indices), v128.load(indices, 16), 0, 2, 4, 6);
}

/** The bits of a bitmap that eight indices pick, as one byte. */
export function gatherEightBits<Index>(bitmap: usize, indices: usize): u32 {
  const bytes = inline.always(gatherEightBytes<Index>(bitmap, 3, u32.MAX_VALUE, indices));
  const seven = i32x4.splat(7);
  const places = i16x8.narrow_i32x4_s(
    v128.and(inline.always(fourIndices<Index>(indices)), seven),
    v128.and(inline.always(fourIndices<Index>(indices + 4 * sizeof<Index>())), seven),
  );
  const bits = i8x16.swizzle(i64x2.splat(0x8040201008040201), i8x16.narrow_i16x8_s(places, places));
  return i8x16.bitmask(i8x16.eq(v128.and(bytes, bits), bits)) & 0xff;
}
