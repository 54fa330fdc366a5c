// Two exact numbers at a time, as the lanes of a vector. Loops over pairs take the last two rows again if the count is
// odd, so that nothing past the end counts.

/** A whole number of a magnitude below this converts to a double and back by adding `INTEGER_BIAS`. */
export const MAX_SMALL: f64 = <f64>((<u64>1) << 51);
/** Adding it to a whole double leaves that number in the low bits. */
export const INTEGER_BIAS: f64 = 3 * MAX_SMALL;

/** Gives 64-bit lanes. A value that does not fit one becomes the greatest that does. */
export function loadPair(values: usize, width: u32, row: u32): v128 {
  if (width === 4) return v128.load32x2_s(values + (row << 2));
  if (width === 8) return v128.load(values + (row << 3));
  const first = v128.load(values + (row << 4));
  const second = v128.load(values + (row << 4), 16);
  const lows = v128.shuffle<i64>(first, second, 0, 2);
  const fits = i64x2.eq(v128.shuffle<i64>(first, second, 1, 3), i64x2.lt_s(lows, i64x2.splat(0)));
  return v128.bitselect(lows, i64x2.splat(i64.MAX_VALUE), fits);
}

export function storePair(values: usize, width: u32, row: u32, pair: v128): void {
  if (width === 4) v128.store64_lane(values + (row << 2), v128.shuffle<i32>(pair, pair, 0, 2, 0, 2), 0);
  else if (width === 8) v128.store(values + (row << 3), pair);
  else {
    const signs = i64x2.lt_s(pair, i64x2.splat(0));
    v128.store(values + (row << 4), v128.shuffle<i64>(pair, signs, 0, 2));
    v128.store(values + (row << 4), v128.shuffle<i64>(pair, signs, 1, 3), 16);
  }
}

/** The highest bit that is set stands for at least the magnitude. It is much cheaper than a 64-bit shift with sign. */
export function magnitudeLanes<T>(lanes: v128): v128 {
  return v128.xor(lanes, v128.add<T>(lanes, lanes));
}

/** A bound on the magnitudes of all the numbers whose `magnitudeLanes` were ORed together. */
export function boundOf<T>(magnitudes: v128): f64 {
  let merged = <u64>(i64x2.extract_lane(magnitudes, 0) | i64x2.extract_lane(magnitudes, 1));
  if (sizeof<T>() === 4) merged = <u32>merged | (merged >> 32);
  return <f64>((<u64>1) << (63 - clz(merged | 1)));
}
