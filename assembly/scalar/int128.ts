// Signed 128-bit integers, held in a v128: two's complement, low word first.

const TWO_TO_64: f64 = 18446744073709551616.0;

export function make128(low: u64, high: i64): v128 {
  return i64x2.replace_lane(i64x2.splat(low), 1, high);
}

export function fromI64(value: i64): v128 {
  return make128(value, value >> 63);
}

export function low64(value: v128): u64 {
  return i64x2.extract_lane(value, 0);
}

export function high64(value: v128): i64 {
  return i64x2.extract_lane(value, 1);
}

export function fitsI64(value: v128): bool {
  return high64(value) === <i64>low64(value) >> 63;
}

/** What an operation gives when its result is too large: -2^127, which only a HUGEINT holds. */
export function overflow128(): v128 {
  return i64x2(0, i64.MIN_VALUE);
}

export function isNegative128(value: v128): bool {
  return high64(value) < 0;
}

export function isZero128(value: v128): bool {
  return !v128.any_true(value);
}

export function equal128(left: v128, right: v128): bool {
  return isZero128(v128.xor(left, right));
}

export function less128(left: v128, right: v128): bool {
  return select<bool>(low64(left) < low64(right), high64(left) < high64(right), high64(left) === high64(right));
}

/** Gives -1, 0 or 1. */
export function compare128(left: v128, right: v128): i32 {
  return <i32>less128(right, left) - <i32>less128(left, right);
}

/** The sum wraps around on overflow. */
export function add128(left: v128, right: v128): v128 {
  const low = low64(left) + low64(right);
  return make128(low, high64(left) + high64(right) + <i64>(low < low64(left)));
}

/** The difference wraps around on overflow. */
export function subtract128(left: v128, right: v128): v128 {
  return make128(low64(left) - low64(right), high64(left) - high64(right) - <i64>(low64(left) < low64(right)));
}

export function negate128(value: v128): v128 {
  return make128(0 - low64(value), 0 - high64(value) - <i64>(low64(value) !== 0));
}

export function abs128(value: v128): v128 {
  return isNegative128(value) ? negate128(value) : value;
}

/** Whether -bound < value < bound. It is false for `overflow128`. */
export function isWithin128(value: v128, bound: v128): bool {
  return less128(value, bound) && less128(negate128(bound), value);
}

/** The upper half of the product of two unsigned words. */
export function multiplyHigh(left: u64, right: u64): u64 {
  const lower = (left >> 32) * <u32>right + ((<u64>(<u32>left) * <u32>right) >> 32);
  const upper = <u64>(<u32>left) * (right >> 32) + <u32>lower;
  return (left >> 32) * (right >> 32) + (lower >> 32) + (upper >> 32);
}

/** Gives `overflow128` when the product's magnitude reaches 2^127. */
export function multiply128(left: v128, right: v128): v128 {
  const leftIsWide = high64(abs128(left)) !== 0;
  const wide = abs128(leftIsWide ? left : right);
  const narrow = abs128(leftIsWide ? right : left);
  const factor = low64(narrow);
  const carry = multiplyHigh(low64(wide), factor);
  const high = <u64>high64(wide) * factor + carry;
  if (high64(narrow) || multiplyHigh(high64(wide), factor) || high < carry || <i64>high < 0) return overflow128();
  const product = make128(low64(wide) * factor, high);
  return isNegative128(v128.xor(left, right)) ? negate128(product) : product;
}

export function leadingZeros128(value: v128): i32 {
  return <i32>(high64(value) ? clz(high64(value)) : 64 + clz(low64(value)));
}

/** Shifts by 0 to 127 bits. */
export function shiftLeft128(value: v128, bits: i32): v128 {
  const low = low64(value);
  if (bits >= 64) return make128(0, low << (bits - 64));
  return make128(low << bits, (high64(value) << bits) | ((low >> 1) >> (63 - bits)));
}

/** Shifts by 0 to 127 bits, and keeps the sign. */
export function shiftRight128(value: v128, bits: i32): v128 {
  const high = high64(value);
  if (bits >= 64) return fromI64(high >> (bits - 64));
  return make128((low64(value) >> bits) | ((high << 1) << (63 - bits)), high >> bits);
}

/** Long division, a bit of the quotient at a time. */
function divideMagnitudes(dividend: v128, divisor: v128): v128 {
  if (!(high64(dividend) | high64(divisor))) return make128(low64(dividend) / low64(divisor), 0);
  let quotient = i64x2.splat(0);
  let rest = dividend;
  for (let bit = leadingZeros128(divisor) - leadingZeros128(dividend); bit >= 0; bit--) {
    const reduced = subtract128(rest, shiftLeft128(divisor, bit));
    if (isNegative128(reduced)) continue;
    rest = reduced;
    quotient = v128.or(quotient, shiftLeft128(i64x2(1, 0), bit));
  }
  return quotient;
}

/** Rounds toward zero. The divisor is not 0, and -2^127 is not divided by -1. */
export function divide128(dividend: v128, divisor: v128): v128 {
  const quotient = divideMagnitudes(abs128(dividend), abs128(divisor));
  return isNegative128(v128.xor(dividend, divisor)) ? negate128(quotient) : quotient;
}

/** The remainder has the sign of the dividend. */
export function remainder128(dividend: v128, divisor: v128): v128 {
  return subtract128(dividend, multiply128(divide128(dividend, divisor), divisor));
}

/** The exponent must be from 0 to 38. It loops, so call it once a chunk. */
export function powerOfTen128(exponent: u32): v128 {
  let power = i64x2(1, 0);
  for (let step: u32 = 0; step < exponent; step++) power = add128(shiftLeft128(power, 3), shiftLeft128(power, 1));
  return power;
}

/** The double nearest to the exact quotient. The divisor is positive, and the dividend is not -2^127. */
export function quotientToF64(dividend: v128, divisor: v128): f64 {
  if (isZero128(dividend)) return 0;
  const dividendShift = leadingZeros128(abs128(dividend)) - 1;
  const divisorShift = leadingZeros128(divisor) - 1;
  const aligned = shiftLeft128(divisor, divisorShift);
  let rest = shiftLeft128(abs128(dividend), dividendShift);
  // The quotient gets at least 55 bits: those of a double, one to round by, and one that tells whether anything is
  // left.
  let quotient: i64 = 0;
  for (let bit = 0; bit < 56; bit++) {
    const reduced = subtract128(rest, aligned);
    const goesIn = !isNegative128(reduced);
    quotient = (quotient << 1) | <i64>goesIn;
    if (goesIn) rest = reduced;
    rest = add128(rest, rest);
  }
  const powerOfTwo = reinterpret<f64>((<i64>(1023 + divisorShift - dividendShift - 55)) << 52);
  const magnitude = <f64>(quotient | <i64>!isZero128(rest)) * powerOfTwo;
  return isNegative128(dividend) ? -magnitude : magnitude;
}

/** Rounds each word apart, as DuckDB does, so a value beyond 64 bits may miss the nearest double by one step. */
export function toF64(value: v128): f64 {
  if (high64(value) === -1) return -(<f64>~low64(value)) - 1;
  return <f64>low64(value) + <f64>high64(value) * TWO_TO_64;
}

/** Rounds toward zero. Gives `overflow128` for NaN and for magnitudes from 2^127 on. */
export function fromF64(value: f64): v128 {
  const magnitude = abs(value);
  if (!(magnitude < TWO_TO_64 * (TWO_TO_64 / 2))) return overflow128();
  const high = floor(magnitude / TWO_TO_64);
  const whole = make128(<u64>(magnitude - high * TWO_TO_64), <i64>high);
  return value < 0 ? negate128(whole) : whole;
}
