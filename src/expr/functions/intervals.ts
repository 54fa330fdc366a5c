// An interval is no value: adding one is an operator for each unit, such as `+ month`, on a TIMESTAMP and an amount.

import { MorselError } from '../../types/errors.js';
import { DOUBLE, TIMESTAMP, typeText } from '../../types/sql-type.js';
import { castTo } from '../coercion.js';
import { constantExpr, type Expr } from '../expr.js';
import type { Invocation } from '../invocation.js';
import { parseInterval } from './interval-text.js';
import { always, callExpr, type FunctionGroup, type Overload } from './overload.js';
import { TIME_UNITS, type TimeUnit, unitNamed } from './time-units.js';

function shifting({ field, size, takesFractions = false }: TimeUnit, sign: 1 | -1): Overload[] {
  const run = (call: Invocation): void => {
    const { kernels, args, validity, count, out } = call;
    call.check(
      kernels.shiftTimestamps(field, sign * size, takesFractions, args[0].data, args[1].data, validity, count, out),
    );
  };
  return [{ parameters: ['TIMESTAMP', 'DOUBLE'], result: TIMESTAMP, run, canFail: always }];
}

export const INTERVAL_OPERATORS: FunctionGroup = Object.fromEntries(
  Object.entries(TIME_UNITS).flatMap(([name, unit]) => [
    [`+ ${name}`, shifting(unit, 1)],
    [`- ${name}`, shifting(unit, -1)],
  ]),
);

/** `moment operator INTERVAL amount unit`. Without a unit, the amount is text that names its own. */
export function shiftByInterval(operator: '+' | '-', moment: Expr, amount: Expr, unit?: string): Expr {
  if (moment.type.name !== 'DATE' && moment.type.name !== 'TIMESTAMP') {
    const problem = `There is no ${typeText(moment.type)} ${operator} INTERVAL`;
    throw new MorselError('BINDER', `${problem}: the other operand must be a DATE or a TIMESTAMP`);
  }
  const shift = (from: Expr, by: Expr, name: string): Expr =>
    callExpr(`${operator} ${unitNamed(name)}`, TIMESTAMP, [castTo(from, TIMESTAMP), castTo(by, DOUBLE)]);
  if (unit) return shift(moment, amount, unit);
  if (amount.kind !== 'constant' || typeof amount.value !== 'string') {
    throw new MorselError('UNSUPPORTED', "Not supported: an INTERVAL without a unit, but for text such as '2 days'.");
  }
  return parseInterval(amount.value).reduce((from, [by, name]) => shift(from, constantExpr(by, DOUBLE), name), moment);
}
