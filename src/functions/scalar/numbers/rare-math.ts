import { Rounding } from '../../../bindings/generated.js';
import { castTo } from '../../../expr/coercion.js';
import { asDecimal, holds, scaleOf } from '../../../expr/exact-type.js';
import { callExpr, type Expr } from '../../../expr/expr.js';
import type { Invocation } from '../../../expr/invocation.js';
import { MorselError } from '../../../types/errors.js';
import {
  BOOLEAN,
  DOUBLE,
  decimal,
  FLOAT,
  HUGEINT,
  MAX_DECIMAL_PRECISION,
  type SqlType,
} from '../../../types/sql-type.js';
import { doc } from '../../entry.js';
import { asCallsOf, call } from '../call.js';
import { once } from '../nested/compose.js';
import { failingOnHost, onHost, refuse, runOnHost } from '../on-host.js';
import { always, type ScalarFunction, type ScalarOverload, scalar } from '../scalar-function.js';
import { divideToEven } from '../text/float-digits.js';
import { FLOAT_TO_DIGITS } from './floats.js';
import { gamma, logGamma } from './gamma.js';
import { toDigits } from './rounding.js';

/** `decimal_division` gives at least this many digits after the point. */
const MIN_QUOTIENT_SCALE = 6;
const bits = new DataView(new ArrayBuffer(8));

function checked(value: bigint, type: SqlType = HUGEINT): bigint {
  return holds(type, value) ? value : refuse('the result overflows its type');
}

function factorial(n: number): bigint {
  if (n < 0) refuse('the number is negative');
  let product = 1n;
  for (let factor = 2n; factor <= n; factor++) product = checked(product * factor);
  return product;
}

function binomial(n: number, k: number): bigint {
  if (n < 0 || k < 0) refuse('a number is negative');
  let ways = k > n ? 0n : 1n;
  for (let taken = 0; taken < Math.min(k, n - k); taken++)
    ways = checked((ways * BigInt(n - taken)) / BigInt(taken + 1));
  return ways;
}

function isSigned(value: number): boolean {
  return value < 0 || Object.is(value, -0);
}

/** Neighbouring numbers of one sign have neighbouring bits. */
function stepping(isSingle: boolean): (from: number, toward: number) => number {
  return (from, toward) => {
    if (from === toward || Number.isNaN(from) || Number.isNaN(toward)) return from === toward ? toward : Number.NaN;
    const start = from === 0 ? Math.sign(toward) * 0 : from;
    const step = toward > from === isSigned(start) ? -1 : 1;
    if (isSingle) {
      bits.setFloat32(0, start);
      bits.setInt32(0, bits.getInt32(0) + step);
      return bits.getFloat32(0);
    }
    bits.setFloat64(0, start);
    bits.setBigInt64(0, bits.getBigInt64(0) + BigInt(step));
    return bits.getFloat64(0);
  };
}

function flooredQuotient(args: readonly Expr[]): Expr {
  return call('floor', [call('/', args)]);
}

function flooredRemainder(args: readonly Expr[]): Expr {
  return once(args, (dividend, divisor) =>
    call('-', [dividend, call('*', [divisor, flooredQuotient([dividend, divisor])])]),
  );
}

function bindDecimalDivision([dividend, divisor, digits]: readonly Expr[], name: string): Expr {
  const [left, right] = [asDecimal(dividend.type), asDecimal(divisor.type)];
  const scale = digits
    ? Number(digits.kind === 'constant' ? digits.value : Number.NaN)
    : Math.max(MIN_QUOTIENT_SCALE, left.scale + right.precision + 1);
  if (!(scale >= 0 && scale <= MAX_DECIMAL_PRECISION))
    throw new MorselError('BINDER', `${name} needs a constant scale from 0 to ${MAX_DECIMAL_PRECISION}`);
  const precision = Math.min(left.precision - left.scale + right.scale + scale, MAX_DECIMAL_PRECISION);
  return callExpr(name, decimal(Math.max(precision, 1), scale), [castTo(dividend, left), castTo(divisor, right)]);
}

function runDecimalDivision(call: Invocation): void {
  const { type, args } = call;
  const [up, down] = [scaleOf(type) + scaleOf(args[1].type), scaleOf(args[0].type)].map(
    (digits) => 10n ** BigInt(digits),
  );
  runOnHost(call, (dividend: bigint, divisor: bigint) =>
    divisor === 0n ? refuse('the divisor is 0') : checked(divideToEven(dividend * up, divisor * down), type),
  );
}

/** An operator under a name, with an overload for each of these counts of operands. */
function operator(symbol: string, ...counts: number[]): ScalarOverload[] {
  return asCallsOf(
    symbol,
    counts.map((count) => ({ parameters: Array(count).fill('ANY') })),
  );
}

export const RARE_MATH: readonly ScalarFunction[] = [
  scalar('add', doc('`+` as a function.', 'add(1, 2)'), operator('+', 1, 2)),
  scalar('subtract', doc('`-` as a function.', 'subtract(1, 2)'), operator('-', 1, 2)),
  scalar('multiply', doc('`*` as a function.', 'multiply(2, 3)'), operator('*', 2)),
  scalar('divide', doc('`//` as a function.', 'divide(7, 2)'), operator('//', 2)),
  scalar('@', doc('`abs` as an operator.', '@(-2.5)'), operator('abs', 1)),
  scalar('fdiv', doc('The quotient, rounded down.', 'fdiv(-7, 2)'), [
    { parameters: ['ANY', 'ANY'], result: flooredQuotient },
  ]),
  scalar('fmod', doc('What `fdiv` leaves, which has the sign of the divisor.', 'fmod(-7, 2)'), [
    { parameters: ['ANY', 'ANY'], result: flooredRemainder },
  ]),
  scalar(
    'decimal_division',
    doc(
      'The quotient as a DECIMAL, with halves to the even digit. A third argument gives its scale.',
      'decimal_division(10.0, 3.0)',
    ),
    [
      { parameters: ['DECIMAL', 'DECIMAL'], result: bindDecimalDivision, run: runDecimalDivision, canFail: always },
      { parameters: ['DECIMAL', 'DECIMAL', 'INTEGER'], result: bindDecimalDivision },
    ],
  ),
  scalar('round_even roundbankers', doc('`round`, with halves to the even digit.', 'round_even(2.345, 2)'), [
    ...toDigits(Rounding.HalfEven),
    ...FLOAT_TO_DIGITS,
  ]),
  scalar('even', doc('The nearest even number, away from zero.', 'even(2.1)'), [
    onHost(['DOUBLE'], DOUBLE, (value: number) => Math.sign(value) * Math.ceil(Math.ceil(Math.abs(value)) / 2) * 2),
  ]),
  scalar('signbit', doc('Whether it has a minus sign, as -0.0 does.', 'signbit(-2.5)'), [
    onHost(['DOUBLE'], BOOLEAN, (value: number) => Number(isSigned(value))),
  ]),
  scalar('nextafter', doc('The next number of its type, toward the second.', 'nextafter(1, 2)'), [
    onHost(['DOUBLE', 'DOUBLE'], DOUBLE, stepping(false)),
    onHost(['FLOAT', 'FLOAT'], FLOAT, stepping(true)),
  ]),
  scalar('factorial', doc('The product of the numbers up to it, as a HUGEINT. Also `n!`.', 'factorial(5)'), [
    failingOnHost(['INTEGER'], HUGEINT, factorial),
  ]),
  scalar('binom', doc('The ways to choose k of n, as a HUGEINT.', 'binom(5, 2)'), [
    failingOnHost(['INTEGER', 'INTEGER'], HUGEINT, binomial),
  ]),
  scalar('gamma', doc('The gamma function, which is (n - 1)! for a whole number.', 'gamma(5)'), [
    onHost(['DOUBLE'], DOUBLE, gamma),
  ]),
  scalar('lgamma', doc('The natural logarithm of its magnitude.', 'lgamma(2)'), [onHost(['DOUBLE'], DOUBLE, logGamma)]),
];
