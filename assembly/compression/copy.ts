// The copies of which Snappy, LZ4, deflate and ZSTD are made. They move whole lanes, and so write past their end.

/** The room that a decoder or an encoder needs after its output. */
export const SPARE_OUTPUT_BYTES: u32 = 64;

/** The source must lie in another block, or at least a lane before the target. */
export function copyLanes(target: usize, source: usize, length: u32): void {
  v128.store(target, v128.load(source));
  for (let offset: u32 = 16; offset < length; offset += 32) {
    v128.store(target + offset, v128.load(source + offset));
    v128.store(target + offset, v128.load(source + offset, 16), 16);
  }
}

/** Fills `length` bytes with repeats of the `period` bytes before them. The period must be shorter than a lane. */
export function repeatPattern(target: usize, period: u32, length: u32): void {
  // Each position modulo the period. A subtraction that wraps gives the greater number.
  let positions = i8x16(0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15);
  for (let multiple = period << 3; multiple >= period; multiple >>= 1)
    positions = i8x16.min_u(positions, i8x16.sub(positions, i8x16.splat(<i8>multiple)));
  const pattern = i8x16.swizzle(v128.load(target - period), positions);
  const step = 15 - <u32>i8x16.extract_lane_u(positions, 15);
  for (let offset: u32 = 0; offset < length; offset += step) v128.store(target + offset, pattern);
}

/** Repeats what lies `distance` bytes back, which is at least 1. The match may overlap its source. */
export function copyMatch(target: usize, distance: u32, length: u32): void {
  if (distance >= min<u32>(length, 16)) inline.always(copyLanes(target, target - distance, length));
  else inline.always(repeatPattern(target, distance, length));
}
