import { byteAt, isWord, MINUS } from './characters';
import { Numeral, skipSign } from './numeral';

/** 5 ** 0 to 5 ** 25. Several times the last still fit 63 bits, which `divideExactly` relies on. */
const POWERS_OF_FIVE = memory.data<u64>([
  1, 5, 25, 125, 625, 3125, 15625, 78125, 390625, 1953125, 9765625, 48828125, 244140625, 1220703125, 6103515625,
  30517578125, 152587890625, 762939453125, 3814697265625, 19073486328125, 95367431640625, 476837158203125,
  2384185791015625, 11920928955078125, 59604644775390625, 298023223876953125,
]);
const MAX_POWER = 25;
/** 5 ** 22 is the last that a double holds exactly. */
const MAX_EXACT_POWER = 22;
const IMPLICIT_BIT: u64 = (<u64>1) << 52;

export function powerOfFive(exponent: i32): u64 {
  return load<u64>(POWERS_OF_FIVE + (exponent << 3));
}

function powerOfTwo(exponent: i32): f64 {
  return reinterpret<f64>((<u64>(1023 + exponent)) << 52);
}

/**
 * The correctly rounded quotient, or NaN. Floating-point division is off by three last places at most, so the
 * remainder of that estimate is small, and wrapping 64-bit arithmetic finds it exactly.
 */
function divideExactly(dividend: u64, divisor: u64): f64 {
  const estimate = reinterpret<u64>(<f64>dividend / <f64>divisor);
  const exponent = <i32>(estimate >> 52) - 1075;
  let mantissa = (estimate & (IMPLICIT_BIT - 1)) | IMPLICIT_BIT;
  const lastPlace = <i64>(divisor << max(exponent, 0));
  const scaledDividend = exponent <= -64 ? 0 : dividend << max(-exponent, 0);
  let twiceRemainder = <i64>(scaledDividend - mantissa * lastPlace) * 2;
  // Adding the lowest bit sends ties to the even neighbour.
  for (; twiceRemainder + <i64>(mantissa & 1) > lastPlace; mantissa++) twiceRemainder -= lastPlace * 2;
  for (; twiceRemainder - <i64>(mantissa & 1) < -lastPlace; mantissa--) twiceRemainder += lastPlace * 2;
  // Across a power of two the last place has another size.
  const isBelow = mantissa < IMPLICIT_BIT || (mantissa === IMPLICIT_BIT && twiceRemainder < 0);
  return isBelow || mantissa > IMPLICIT_BIT * 2 ? NaN : <f64>mantissa * powerOfTwo(exponent);
}

/** The double nearest to the numeral's magnitude, or NaN where that takes longer arithmetic. */
export function nearestDouble(numeral: Numeral): f64 {
  const digits = numeral.digits;
  const exponent = numeral.exponent;
  if (numeral.digitCount === 0) return 0;
  if (numeral.digitCount > 19 || abs(exponent) > MAX_POWER) return NaN;
  const power = powerOfFive(abs(exponent));
  if (digits <= IMPLICIT_BIT * 2 && abs(exponent) <= MAX_EXACT_POWER) {
    // Both operands are exact, so there is one rounding.
    return (
      (exponent < 0 ? <f64>(<i64>digits) / <f64>(<i64>power) : <f64>(<i64>digits) * <f64>(<i64>power)) *
      powerOfTwo(exponent)
    );
  }
  return exponent > 0 ? NaN : divideExactly(digits, power) * powerOfTwo(exponent);
}

export function isInfinityWord(at: usize, end: usize): bool {
  return isWord(at, end, 'inf') || isWord(at, end, 'infinity');
}

/** An infinity or NaN, or 0 when the text is neither. */
export function namedDouble(signAt: usize, end: usize): f64 {
  const start = skipSign(signAt, end);
  if (isInfinityWord(start, end)) return byteAt(signAt, end) === MINUS ? -Infinity : Infinity;
  return isWord(start, end, 'nan') ? NaN : 0;
}
