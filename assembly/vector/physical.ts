/** How a vector holds its values. BOOLEAN is an I32 of 0 or 1, and FLOAT an F64 that 32 bits could hold. */
export enum Physical {
  I32,
  I64,
  /** Two's complement, low word first. */
  I128,
  F64,
  /** A `StringView`. */
  String,
  /** 16 bytes, of which only the upper word, its ordinal, counts in comparisons. It also sorts as an I128. */
  Interval,
}

export function widthOf(physical: Physical): u32 {
  if (physical === Physical.I32) return 4;
  return physical === Physical.I64 || physical === Physical.F64 ? 8 : 16;
}

/** Maps doubles to integers in SQL's order: -0.0 equals 0.0, and every NaN is the same, greatest value. */
export function ordinalOfDouble(value: f64): i64 {
  const bits = reinterpret<i64>(isNaN(value) ? NaN : value + 0.0);
  return bits ^ ((bits >> 63) >>> 1);
}
