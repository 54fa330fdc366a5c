// The rarer functions of dates and times. Most are written in terms of the others.

import { castTo } from '../../../expr/coercion.js';
import { compare } from '../../../expr/conditions.js';
import { constantExpr, type Expr } from '../../../expr/expr.js';
import { MICROSECONDS_PER_DAY } from '../../../types/interval.js';
import { BIGINT, TIME, TIMESTAMP, TIMESTAMPTZ, TIMETZ } from '../../../types/sql-type.js';
import { doc } from '../../entry.js';
import { call } from '../call.js';
import { internalScalar, type ScalarFunction, type ScalarParameter, scalar } from '../scalar-function.js';
import { clock, now } from './dates.js';
import { copy } from './time-calls.js';
import { atUtc, atZone } from './zones.js';

const FIELDS: readonly ScalarParameter[] = ['BIGINT', 'BIGINT', 'BIGINT', 'BIGINT', 'BIGINT', 'DOUBLE'];

function whole(value: number | bigint): Expr {
  return constantExpr(BigInt(value), BIGINT);
}

function sum(terms: readonly Expr[]): Expr {
  return terms.reduce((total, term) => call('+', [total, term]));
}

/** A field that is out of range carries into the next. The year before 1 is -1. */
function bindInstant([year, month, day, hour, minute, second, zone]: readonly Expr[]): Expr {
  const yearFromZero = call('+', [year, castTo(compare('<', year, whole(0)), BIGINT)]);
  const local = sum([
    call('make_date', [yearFromZero, whole(1), whole(1)]),
    call('to_months', [call('-', [month, whole(1)])]),
    call('to_days', [call('-', [day, whole(1)])]),
    call('to_hours', [hour]),
    call('to_minutes', [minute]),
    call('to_seconds', [second]),
  ]);
  return zone ? atZone(zone, local) : castTo(local, TIMESTAMPTZ);
}

/** The remainder of a division, which unlike `%` is never negative. */
function remainder(dividend: Expr, divisor: bigint): Expr {
  return call('%', [call('+', [call('%', [dividend, whole(divisor)]), whole(divisor)]), whole(divisor)]);
}

function bindNormalized([interval]: readonly Expr[]): Expr {
  const month = 30n * MICROSECONDS_PER_DAY;
  const length = call('epoch_us', [interval]);
  const rest = remainder(length, month);
  return sum([
    call('to_months', [call('//', [call('-', [length, rest]), whole(month)])]),
    call('to_days', [call('//', [rest, whole(MICROSECONDS_PER_DAY)])]),
    call('to_microseconds', [remainder(length, MICROSECONDS_PER_DAY)]),
  ]);
}

export const DATE_LIBRARY: readonly ScalarFunction[] = [
  scalar(
    'make_timestamptz',
    doc(
      'From year, month, day, hours, minutes, seconds and an optional zone, or from microseconds since 1970.',
      "make_timestamptz(2024, 2, 29, 13, 45, 30.5, 'Asia/Tokyo')",
    ),
    [
      { parameters: FIELDS, result: bindInstant },
      { parameters: [...FIELDS, 'VARCHAR'], result: bindInstant },
      { parameters: ['BIGINT'], result: (args) => atUtc(call('make_timestamp', args)) },
    ],
  ),
  scalar(
    'normalized_interval',
    doc('An equal interval with fewer than 30 days and 24 hours.', "normalized_interval(INTERVAL '45 days 30 hours')"),
    [{ parameters: ['INTERVAL'], result: bindNormalized }],
  ),
  scalar('ago', doc('`now()` less an interval.', 'ago(INTERVAL 1 HOUR) < now()'), [
    { parameters: ['INTERVAL'], result: ([interval]) => call('-', [now(TIMESTAMPTZ), interval]) },
  ]),
  scalar('transaction_timestamp', doc('`now()`.', 'transaction_timestamp() IS NULL'), clock(TIMESTAMPTZ)),
  scalar('current_localtimestamp', doc('`localtimestamp`.', 'current_localtimestamp() IS NULL'), clock(TIMESTAMP)),
  scalar('current_localtime', doc('`localtime`.', 'current_localtime() IS NULL'), clock(TIME)),
  scalar('get_current_time', doc('`current_time`.', 'get_current_time() IS NULL'), clock(TIMETZ)),
  scalar(
    'timetz_byte_comparable',
    doc('A number that sorts as the TIMETZ does.', "timetz_byte_comparable(TIMETZ '12:00:00+03')"),
    [{ parameters: ['TIMETZ'], result: (args) => castTo(call('zoned time bits', args), { name: 'UBIGINT' }) }],
  ),
  internalScalar('zoned time bits', [{ parameters: ['TIMETZ'], result: BIGINT, run: copy }]),
];
