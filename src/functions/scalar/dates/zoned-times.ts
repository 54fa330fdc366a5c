// A TIMETZ computes as its time of day and its offset.

import { castTo } from '../../../expr/coercion.js';
import { callExpr, constantExpr, type Expr } from '../../../expr/expr.js';
import { BIGINT, DATE, TIME, TIMESTAMPTZ, TIMETZ } from '../../../types/sql-type.js';
import { doc } from '../../entry.js';
import { asCallsOf, call } from '../call.js';
import { internalScalar, type ScalarFunction, type ScalarOverload, scalar } from '../scalar-function.js';
import { secondsAhead } from './date-parts.js';
import { now } from './dates.js';
import { checked, inEitherOrder } from './time-calls.js';
import { atUtc, atZone } from './zones.js';

const ZONED_TIME = 'zoned time';

function offsetOf(time: Expr): Expr {
  return call('timezone', [time]);
}

function zonedTime(time: Expr, offset: Expr): Expr {
  return callExpr(ZONED_TIME, TIMETZ, [time, offset]);
}

/** The same moment of the day, by a clock that is `offset` seconds ahead of UTC. */
function withOffset(time: Expr, offset: Expr): Expr {
  const lead = call('to_seconds', [call('-', [offset, offsetOf(time)])]);
  return zonedTime(call('+', [castTo(time, TIME), lead]), offset);
}

function shifting(operator: string): ScalarOverload {
  return {
    parameters: ['TIMETZ', 'INTERVAL'],
    result: ([time, interval]) => zonedTime(call(operator, [castTo(time, TIME), interval]), offsetOf(time)),
  };
}

function bindInstant([date, time]: readonly Expr[]): Expr {
  return atUtc(call('-', [call('+', [date, castTo(time, TIME)]), call('to_seconds', [offsetOf(time)])]));
}

function bindNamedZone([zone, time]: readonly Expr[]): Expr {
  const instant = now(TIMESTAMPTZ);
  return withOffset(time, secondsAhead(atZone(zone, instant), instant));
}

function bindOffset([offset, time]: readonly Expr[]): Expr {
  return withOffset(time, call('//', [call('epoch_us', [offset]), constantExpr(1_000_000n, BIGINT)]));
}

export const ZONED_TIMES: readonly ScalarFunction[] = [
  scalar(
    '+',
    doc('Adds an interval or a date to a TIMETZ.', "TIMETZ '23:00:00+03' + INTERVAL 2 HOUR"),
    inEitherOrder([shifting('+'), { parameters: [DATE.name, 'TIMETZ'], result: bindInstant }]),
  ),
  scalar('-', doc('Subtracts an interval from a TIMETZ.', "TIMETZ '23:00:00+03' - INTERVAL 2 HOUR"), [shifting('-')]),
  scalar(
    'date_add',
    doc('`+` as a function.', "date_add(TIMETZ '23:00:00+03', INTERVAL 2 HOUR)"),
    asCallsOf('+', [shifting('+')]),
  ),
  scalar(
    'timezone',
    doc("A TIMETZ with another offset, or with a zone's present one.", "timezone('Asia/Tokyo', TIMETZ '12:00:00+03')"),
    [
      { parameters: ['VARCHAR', 'TIMETZ'], result: bindNamedZone },
      { parameters: ['INTERVAL', 'TIMETZ'], result: bindOffset },
    ],
  ),
  internalScalar(ZONED_TIME, [
    checked(
      ['TIME', 'BIGINT'],
      TIMETZ,
      ({ kernels, args, validity, count, out }) =>
        kernels.packZonedTimes(args[0].data, args[1].data, validity, count, out),
      'an offset must be less than 16 hours',
    ),
  ]),
];
