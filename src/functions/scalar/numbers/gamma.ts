/** From this argument on, Stirling's series is as exact as a double. */
const LARGE = 15;
/** The greatest whole number whose gamma is finite. */
const MAX_FINITE = 171;
/** The coefficients of 1 / x, 1 / x ** 3 and so on. Each is the Bernoulli number B(2k) over 2k (2k - 1). */
const SERIES = [1 / 12, -1 / 360, 1 / 1260, -1 / 1680, 1 / 1188, -691 / 360360];

const FACTORIALS: number[] = [];
for (let n = 1n, product = 1n; n <= MAX_FINITE; product *= n++) FACTORIALS.push(Number(product));

function correction(x: number): number {
  return SERIES.reduceRight((sum, coefficient) => sum / (x * x) + coefficient, 0) / x;
}

/** The sine of π times the number, without the error that a large angle has. */
function sinPi(x: number): number {
  const whole = Math.round(x);
  return Math.sin(Math.PI * (x - whole)) * (whole % 2 ? -1 : 1);
}

export function gamma(x: number): number {
  if (x > MAX_FINITE + 1) return Infinity;
  if (x === 0) return 1 / x;
  if (Number.isInteger(x)) return x < 0 ? Number.NaN : (FACTORIALS[x - 1] ?? Infinity);
  if (x < -LARGE) return Math.PI / (sinPi(x) * gamma(1 - x));
  let [large, skipped] = [x, 1];
  for (; large < LARGE; large++) skipped *= large;
  // The whole power would overflow before the result does.
  const root = large ** (large / 2 - 0.25);
  return (Math.sqrt(2 * Math.PI) * Math.exp(-large) * root * Math.exp(correction(large)) * root) / skipped;
}

export function logGamma(x: number): number {
  if (Math.abs(x) === Infinity || (x <= 0 && Number.isInteger(x))) return Infinity;
  if (Math.abs(x) < Number.EPSILON) return -Math.log(Math.abs(x));
  if (x < -LARGE) return Math.log(Math.PI / Math.abs(sinPi(x))) - logGamma(1 - x);
  if (x > LARGE) return (x - 0.5) * Math.log(x) - x + Math.log(2 * Math.PI) / 2 + correction(x);
  return Math.log(Math.abs(gamma(x)));
}
