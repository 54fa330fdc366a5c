import { DoubleFunction, Rounding } from '../../../bindings/generated.js';
import { asDecimal, formatOf, scaleOf } from '../../../expr/exact-type.js';
import { callExpr, constantExpr, type Expr } from '../../../expr/expr.js';
import type { Invocation } from '../../../expr/invocation.js';
import { MorselError } from '../../../types/errors.js';
import { DOUBLE, decimal, INTEGER, MAX_DECIMAL_PRECISION, NULL_TYPE, SIGNED_TYPES } from '../../../types/sql-type.js';
import { doc } from '../../entry.js';
import type { ScalarFunction } from '../scalar-function.js';
import { always, INTEGER_TYPES, type ScalarOverload, scalar } from '../scalar-function.js';
import { mapDouble } from './arithmetic.js';
import { FLOAT_TO_DIGITS, UNARY_FLOAT } from './floats.js';
import { onUhugeints } from './uhugeint.js';

const NO_DIGITS = constantExpr(0, INTEGER);

/** The digits after the point that a call on a DECIMAL asks for. They decide its type, so they must be known early. */
function digitsOf([, digits = NO_DIGITS]: readonly Expr[]): number {
  if (digits.kind === 'constant') return Number(digits.value);
  throw new MorselError('BINDER', 'To round a DECIMAL, write the number of digits as a plain integer');
}

function bindDecimal(args: readonly Expr[], name: string): Expr {
  if (args[1]?.kind === 'constant' && args[1].value === null) return constantExpr(null, NULL_TYPE);
  const { precision, scale } = asDecimal(args[0].type);
  const digits = digitsOf(args);
  if (digits >= scale) return args[0];
  // Without a fraction to give up, a carry needs a digit of its own.
  const carry = name.startsWith('round') && scale === 0 && -digits <= precision ? 1 : 0;
  return callExpr(name, decimal(Math.min(precision + carry, MAX_DECIMAL_PRECISION), Math.max(digits, 0)), args);
}

function onDecimal(rounding: Rounding): ScalarOverload {
  const run = (call: Invocation): void => {
    const { kernels, expr, type, args, validity, count, out } = call;
    const [{ type: from, data }] = args;
    const digits = digitsOf(expr.args);
    const [dropped, added] = [scaleOf(from) - digits, scaleOf(type) - digits];
    call.check(
      kernels.rescaleExact(formatOf(from), formatOf(type), dropped, added, rounding, data, validity, false, count, out),
    );
  };
  return { parameters: ['DECIMAL'], result: bindDecimal, run };
}

function runOnInteger(rounding: Rounding, call: Invocation): void {
  const { kernels, type, args, validity, count, out } = call;
  call.check(kernels.roundIntegers(rounding, formatOf(type), args[0].data, args[1].data, validity, count, out));
}

export function toDigits(rounding: Rounding): ScalarOverload[] {
  return [
    // An unsigned integer is widened before it can be rounded up.
    ...(rounding === Rounding.Truncate ? INTEGER_TYPES : SIGNED_TYPES).flatMap((type): ScalarOverload[] => [
      { parameters: [type.name], result: ([operand]) => operand },
      {
        parameters: [type.name, 'INTEGER'],
        result: type,
        run: (call) => runOnInteger(rounding, call),
        canFail: always,
      },
    ]),
    onDecimal(rounding),
    {
      ...onDecimal(rounding),
      parameters: ['DECIMAL', 'INTEGER'],
      canFail: ({ args }) => formatOf(args[0].type) === MAX_DECIMAL_PRECISION && scaleOf(args[0].type) === 0,
    },
    { parameters: ['DOUBLE'], result: ([operand], name) => callExpr(name, DOUBLE, [operand, NO_DIGITS]) },
    {
      parameters: ['DOUBLE', 'INTEGER'],
      result: DOUBLE,
      run: ({ kernels, args, count, out }) => kernels.roundDoubles(rounding, args[0].data, args[1].data, count, out),
    },
  ];
}

export const ROUNDING: readonly ScalarFunction[] = [
  scalar('floor', doc('The nearest whole number at or below.', 'floor(-2.5)'), [
    onDecimal(Rounding.Floor),
    mapDouble(DoubleFunction.Floor),
    UNARY_FLOAT,
  ]),
  scalar('ceil ceiling', doc('The nearest whole number at or above.', 'ceil(-2.5)'), [
    onDecimal(Rounding.Ceil),
    mapDouble(DoubleFunction.Ceil),
    UNARY_FLOAT,
  ]),
  scalar(
    'round',
    doc('Rounds to the given number of digits after the point, halves away from zero.', 'round(1234.5, -2)'),
    [...toDigits(Rounding.HalfAway), ...FLOAT_TO_DIGITS],
  ),
  scalar('trunc', doc('Cuts to the given number of digits after the point.', 'trunc(-2.78, 1)'), [
    ...toDigits(Rounding.Truncate),
    onUhugeints((value) => value),
    onUhugeints(
      (value, digits) => value - (value % 10n ** BigInt(Math.min(Math.max(-Number(digits), 0), 39))),
      ['UHUGEINT', 'INTEGER'],
    ),
    ...FLOAT_TO_DIGITS,
  ]),
];
