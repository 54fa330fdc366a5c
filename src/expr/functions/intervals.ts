import { BIGINT, DOUBLE, INTEGER, INTERVAL, isInteger, TIME, TIMESTAMP, TIMESTAMPTZ } from '../../types/sql-type.js';
import { castTo } from '../coercion.js';
import { constantExpr, type Expr } from '../expr.js';
import type { Invocation } from '../invocation.js';
import { callExpr, type FunctionGroup, type Overload } from './overload.js';
import { checked, inEitherOrder } from './time-calls.js';
import { TIME_UNITS, type TimeUnit, type UnitName, unitNamed } from './time-units.js';

function makerName(unit: UnitName): string {
  return `to_${unit === 'century' ? 'centuries' : unit === 'millennium' ? 'millennia' : `${unit}s`}`;
}

function maker({ field, size, takesFractions = false }: TimeUnit): Overload {
  return checked([takesFractions ? 'DOUBLE' : 'BIGINT'], INTERVAL, ({ kernels, args, validity, count, out }) =>
    kernels.makeIntervals(field, size, takesFractions, args[0].data, validity, count, out),
  );
}

/** `INTERVAL amount unit`. Without a unit, the amount is text that names its own. */
export function intervalLiteral(amount: Expr, spelling?: string): Expr {
  const unit = spelling && unitNamed(spelling);
  if (!unit) return castTo(amount, INTERVAL);
  const { takesFractions }: TimeUnit = TIME_UNITS[unit];
  if (takesFractions) return callExpr(makerName(unit), INTERVAL, [castTo(amount, DOUBLE)]);
  const whole = isInteger(amount.type)
    ? amount
    : callExpr('trunc', DOUBLE, [castTo(amount, DOUBLE), constantExpr(0, INTEGER)]);
  return callExpr(makerName(unit), INTERVAL, [castTo(whole, BIGINT)]);
}

function shifting(sign: 1 | -1): Overload[] {
  const shiftTimestamps = ({ kernels, args, validity, count, out }: Invocation): number =>
    kernels.shiftTimestamps(args[0].data, args[1].data, sign, validity, count, out);
  return [
    ...[TIMESTAMP, TIMESTAMPTZ].map((type) => checked([type.name, 'INTERVAL'], type, shiftTimestamps)),
    {
      parameters: ['TIME', 'INTERVAL'],
      result: TIME,
      run: ({ kernels, args, count, out }) => kernels.shiftTimes(args[0].data, args[1].data, sign, count, out),
    },
    checked(['INTERVAL', 'INTERVAL'], INTERVAL, ({ kernels, args, validity, count, out }) =>
      kernels.addIntervals(args[0].data, args[1].data, sign, validity, count, out),
    ),
  ];
}

function scaling(divides: boolean): Overload {
  return checked(
    ['INTERVAL', 'DOUBLE'],
    INTERVAL,
    ({ kernels, args, validity, count, out }) =>
      kernels.scaleIntervals(divides, args[0].data, args[1].data, validity, count, out),
    divides ? 'the divisor is zero, or the result is out of range' : undefined,
  );
}

export const INTERVAL_OPERATORS: FunctionGroup = {
  '+': inEitherOrder(shifting(1)),
  '-': [
    ...shifting(-1),
    {
      parameters: ['INTERVAL'],
      result: (args, name) => callExpr(name, INTERVAL, [constantExpr(0n, INTERVAL), ...args]),
    },
  ],
  date_add: shifting(1),
  '*': inEitherOrder([scaling(false)]),
  '/': [scaling(true)],
  ...Object.fromEntries(Object.entries(TIME_UNITS).map(([unit, size]) => [makerName(unit as UnitName), [maker(size)]])),
};
