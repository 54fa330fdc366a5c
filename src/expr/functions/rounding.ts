import { MorselError } from '../../types/errors.js';
import { DOUBLE, decimal, INTEGER, MAX_DECIMAL_PRECISION, NULL_TYPE } from '../../types/sql-type.js';
import { DoubleFunction, Rounding } from '../../wasm/generated.js';
import { asDecimal, formatOf, scaleOf } from '../exact-type.js';
import { constantExpr, type Expr } from '../expr.js';
import type { Invocation } from '../invocation.js';
import { mapDouble } from './arithmetic.js';
import { always, callExpr, type FunctionGroup, INTEGER_TYPES, type Overload } from './overload.js';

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
  const carry = name === 'round' && scale === 0 && -digits <= precision ? 1 : 0;
  return callExpr(name, decimal(Math.min(precision + carry, MAX_DECIMAL_PRECISION), Math.max(digits, 0)), args);
}

function onDecimal(rounding: Rounding): Overload {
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

function toDigits(rounding: Rounding): Overload[] {
  return [
    ...INTEGER_TYPES.flatMap((type): Overload[] => [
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
      run: ({ kernels, args, count, out }) =>
        kernels.roundDoubles(rounding === Rounding.Truncate, args[0].data, args[1].data, count, out),
    },
  ];
}

const CEIL: readonly Overload[] = [onDecimal(Rounding.Ceil), mapDouble(DoubleFunction.Ceil)];

export const ROUNDING: FunctionGroup = {
  floor: [onDecimal(Rounding.Floor), mapDouble(DoubleFunction.Floor)],
  ceil: CEIL,
  ceiling: CEIL,
  round: toDigits(Rounding.HalfAway),
  trunc: toDigits(Rounding.Truncate),
};
