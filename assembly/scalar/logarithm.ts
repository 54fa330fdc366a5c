// The host's logarithms cost a call for each row. These take two doubles at a time apart as m * 2 ** e, with m between the
// square roots of 1/2 and 2. They are within about a unit in the last place, and log2 is exact for the powers of two.

import * as host from './Math';

const ROOT_OF_HALF_BITS: i64 = 0x3fe6a09e667f3bcd;
/** ln 2 in two parts, of which the first is short enough for its product with any exponent to be exact. */
const LN2_HIGH: f64 = 0.6931471806019545;
const LN2_LOW: f64 = -4.2009150726810846e-11;

function multiplyAdd(left: v128, right: v128, term: f64): v128 {
  return f64x2.add(f64x2.mul(left, right), f64x2.splat(term));
}

/** 2 / first + 2 w / (first + 4) + 2 w ** 2 / (first + 8), and so on for five terms. */
function everyOtherTerm(w: v128, first: f64): v128 {
  let sum = inline.always(multiplyAdd(f64x2.splat(2 / (first + 16)), w, 2 / (first + 12)));
  sum = inline.always(multiplyAdd(sum, w, 2 / (first + 8)));
  sum = inline.always(multiplyAdd(sum, w, 2 / (first + 4)));
  return inline.always(multiplyAdd(sum, w, 2 / first));
}

/** ln m is 2 atanh(s), for s = (m - 1) / (m + 1). The series is arranged so that its leading term, m - 1, is exact. */
function lnOfMantissas(mantissas: v128): v128 {
  const excess = f64x2.sub(mantissas, f64x2.splat(1));
  const s = f64x2.div(excess, f64x2.add(excess, f64x2.splat(2)));
  const z = f64x2.mul(s, s);
  const w = f64x2.mul(z, z);
  const rest = f64x2.add(
    f64x2.mul(z, inline.always(everyOtherTerm(w, 3))),
    f64x2.mul(w, inline.always(everyOtherTerm(w, 5))),
  );
  return f64x2.sub(excess, f64x2.mul(s, f64x2.sub(excess, rest)));
}

/**
 * Computes natural logarithms, or logarithms to base 2. Only the values that are not positive and normal are left to
 * the host.
 */
export function mapLogarithms(isBinary: bool, values: usize, count: u32, out: usize): void {
  for (let row: u32 = 0; row < count; row += 2) {
    const first = row << 3;
    const second = min(row + 1, count - 1) << 3;
    const pair = v128.load64_lane(values + second, v128.load64_zero(values + first), 1);
    const offset = i64x2.sub(pair, i64x2.splat(ROOT_OF_HALF_BITS));
    const exponents = f64x2.convert_low_i32x4_s(i32x4.shr_s(i32x4.shuffle(offset, offset, 1, 3, 1, 3), 20));
    const part = inline.always(lnOfMantissas(i64x2.sub(pair, v128.and(offset, i64x2.splat((<i64>-1) << 52)))));
    const results = isBinary
      ? f64x2.add(exponents, f64x2.mul(part, f64x2.splat(Math.LOG2E)))
      : f64x2.add(
          f64x2.mul(exponents, f64x2.splat(LN2_HIGH)),
          f64x2.add(part, f64x2.mul(exponents, f64x2.splat(LN2_LOW))),
        );
    v128.store64_lane(out + first, results, 0);
    v128.store64_lane(out + second, results, 1);
  }
  for (let offset: u32 = 0; offset < count << 3; offset += 8) {
    const value = load<f64>(values + offset);
    if (value >= f64.MIN_NORMAL_VALUE && value < Infinity) continue;
    store<f64>(out + offset, isBinary ? host.log2(value) : host.log(value));
  }
}
