import { castTo } from '../../../expr/coercion.js';
import { callExpr, constantExpr, type Expr } from '../../../expr/expr.js';
import type { Invocation } from '../../../expr/invocation.js';
import { BIGINT, DOUBLE, INTEGER, INTERVAL, isInteger, TIME, TIMESTAMP, TIMESTAMPTZ } from '../../../types/sql-type.js';
import { TIME_UNITS, type TimeUnit, type UnitName, unitNamed } from '../../../types/time-units.js';
import { storeSessionZone } from '../../../wasm/zones.js';
import { doc } from '../../entry.js';
import { asCallsOf } from '../call.js';
import type { ScalarFunction, ScalarOverload } from '../scalar-function.js';
import { scalar } from '../scalar-function.js';
import { checked, inEitherOrder } from './time-calls.js';

function makerName(unit: UnitName): string {
  return `to_${unit === 'century' ? 'centuries' : unit === 'millennium' ? 'millennia' : `${unit}s`}`;
}

function maker({ field, size, takesFractions = false }: TimeUnit): ScalarOverload {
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

function shifting(sign: 1 | -1): ScalarOverload[] {
  const shiftTimestamps = ({ kernels, args, validity, count, out }: Invocation): number =>
    kernels.shiftTimestamps(args[0].data, args[1].data, sign, validity, count, out);
  const shiftInstants = ({ kernels, args, validity, count, out, scratch }: Invocation): number =>
    kernels.shiftInstants(storeSessionZone(scratch, count), args[0].data, args[1].data, sign, validity, count, out);
  return [
    checked(['TIMESTAMP', 'INTERVAL'], TIMESTAMP, shiftTimestamps),
    checked(['TIMESTAMPTZ', 'INTERVAL'], TIMESTAMPTZ, shiftInstants),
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

function scaling(divides: boolean): ScalarOverload {
  return checked(
    ['INTERVAL', 'DOUBLE'],
    INTERVAL,
    ({ kernels, args, validity, count, out }) =>
      kernels.scaleIntervals(divides, args[0].data, args[1].data, validity, count, out),
    divides ? 'the divisor is zero, or the result is out of range' : undefined,
  );
}

const MAKERS = (Object.keys(TIME_UNITS) as UnitName[]).map((unit) =>
  scalar(makerName(unit), doc('An INTERVAL of the given number of the unit.', `${makerName(unit)}(2)`), [
    maker(TIME_UNITS[unit]),
  ]),
);

export const INTERVAL_OPERATORS: readonly ScalarFunction[] = [
  scalar('+', doc('Adds an interval.', "DATE '2024-02-29' + INTERVAL 1 YEAR"), inEitherOrder(shifting(1))),
  scalar('-', doc('Subtracts or negates an interval.', "DATE '2024-02-29' - INTERVAL 1 YEAR"), [
    ...shifting(-1),
    {
      parameters: ['INTERVAL'],
      result: (args, name) => callExpr(name, INTERVAL, [constantExpr(0n, INTERVAL), ...args]),
    },
  ]),
  scalar(
    'date_add',
    doc('`+` as a function.', "date_add(DATE '2024-02-29', INTERVAL 1 YEAR)"),
    asCallsOf('+', shifting(1)),
  ),
  scalar('*', doc('Multiplies an interval.', 'INTERVAL 1 DAY * 1.5'), inEitherOrder([scaling(false)])),
  scalar('/', doc('Divides an interval.', 'INTERVAL 1 DAY / 2'), [scaling(true)]),
  ...MAKERS,
];
