// The digits of a finite double that is not negative, as C prints them: exact, and with ties to the even digit.

const bits = new DataView(new ArrayBuffer(8));

/** The value is `significand * 2 ** exponent`. */
function partsOf(value: number): { significand: bigint; exponent: number } {
  bits.setFloat64(0, value);
  const biased = bits.getUint16(0) >> 4;
  const fraction = BigInt.asUintN(52, bits.getBigUint64(0));
  return { significand: biased ? fraction + 2n ** 52n : fraction, exponent: Math.max(biased, 1) - 1075 };
}

/** The nearest integer to a quotient, and of two the even one. */
export function divideToEven(dividend: bigint, divisor: bigint): bigint {
  const quotient = dividend / divisor;
  const twice = (dividend % divisor) * 2n;
  const excess = twice * twice - divisor * divisor;
  if (excess < 0n || (excess === 0n && quotient % 2n === 0n)) return quotient;
  return quotient + (dividend < 0n === divisor < 0n ? 1n : -1n);
}

/** The digits of the value times `10 ** places`, rounded. */
function scaledDigits(value: number, places: number): string {
  const { significand, exponent } = partsOf(value);
  const powers = (sign: number): bigint =>
    (10n ** BigInt(Math.max(places * sign, 0))) << BigInt(Math.max(exponent * sign, 0));
  return String(divideToEven(significand * powers(1), powers(-1)));
}

export function fixedDigits(value: number, places: number): string {
  // The host is exact within these bounds, but rounds a tie up.
  if (value < 1e21 && places <= 100 && (value * 2 ** (places + 1)) % 2 !== 1) return value.toFixed(places);
  const digits = scaledDigits(value, places).padStart(places + 1, '0');
  return places > 0 ? `${digits.slice(0, -places)}.${digits.slice(-places)}` : digits;
}

export function exponentDigits(value: number, places: number): string {
  let exponent = Number(value.toExponential(Math.min(places, 100)).split('e')[1]);
  let digits = scaledDigits(value, places - exponent);
  // Where the host carried a tie up to the next power of ten, the even digit does so too.
  if (digits.length > places + 1) digits = scaledDigits(value, places - ++exponent);
  digits = digits.padStart(places + 1, '0');
  const power = String(Math.abs(exponent)).padStart(2, '0');
  return `${digits[0]}${places > 0 ? '.' : ''}${digits.slice(1)}e${exponent < 0 ? '-' : '+'}${power}`;
}

/** Prints this many significant digits, with an exponent only for a value that is very small or needs more. */
export function generalDigits(value: number, significant: number): string {
  const text = exponentDigits(value, significant - 1);
  const exponent = Number(text.split('e')[1]);
  return exponent < -4 || exponent >= significant ? text : fixedDigits(value, significant - 1 - exponent);
}

/** Prints the value in hexadecimal. If `places` is not given, it takes as many as the value needs. */
export function hexDigits(value: number, places?: number): string {
  const { significand, exponent } = partsOf(value);
  const kept = places ?? 13;
  const digits = divideToEven(significand << BigInt(kept * 4), 2n ** 52n)
    .toString(16)
    .padStart(kept + 1, '0');
  const fraction = places === undefined ? digits.slice(1).replace(/0+$/, '') : digits.slice(1);
  const power = value === 0 ? 0 : exponent + 52;
  return `0x${digits[0]}${fraction && '.'}${fraction}p${power < 0 ? '' : '+'}${power}`;
}
