import { castTo } from '../../../expr/coercion.js';
import { inList, not } from '../../../expr/conditions.js';
import { callExpr, constantExpr, type Expr, parameterExpr, STATEMENT_TIME } from '../../../expr/expr.js';
import type { Invocation } from '../../../expr/invocation.js';
import { fieldExprs } from '../../../expr/nested.js';
import { structOf } from '../../../types/nested-type.js';
import {
  BIGINT,
  DATE,
  INTERVAL,
  isDateType,
  type SqlType,
  TIME,
  TIMESTAMP,
  TIMESTAMPTZ,
  TIMETZ,
} from '../../../types/sql-type.js';
import { sessionZone } from '../../../types/time-zone.js';
import { storeZones } from '../../../wasm/zones.js';
import { doc } from '../../entry.js';
import { asCallsOf } from '../call.js';
import type { ScalarFunction, ScalarOverload } from '../scalar-function.js';
import { scalar } from '../scalar-function.js';
import { checked, dropInfinite, inEitherOrder } from './time-calls.js';
import { atUtc } from './zones.js';

const TOO_LONG = 'the time between them is too long for an INTERVAL';

function addingDays(sign: 1 | -1): ScalarOverload {
  return checked(['DATE', 'INTEGER'], DATE, ({ kernels, args, validity, count, out }) =>
    kernels.addDays(args[0].data, args[1].data, sign, validity, count, out),
  );
}

function subtracting(inMonths: boolean): ScalarOverload {
  const kernel = (call: Invocation): number => {
    if (inMonths) dropInfinite(call);
    const { kernels, args, validity, count, out } = call;
    return kernels.subtractTimestamps(inMonths, args[0].data, args[1].data, validity, count, out);
  };
  return checked(['TIMESTAMP', 'TIMESTAMP'], INTERVAL, kernel, TOO_LONG);
}

/** A day is one of the session's calendar, which can be longer or shorter than 24 hours. */
const SUBTRACT_INSTANTS = checked(
  ['TIMESTAMPTZ', 'TIMESTAMPTZ'],
  (args, name) => callExpr(name, INTERVAL, sessionZone().isUtc ? args.map(atUtc) : args),
  ({ kernels, args, validity, count, out, scratch }) =>
    kernels.subtractInstants(storeZones(scratch, count), args[0].data, args[1].data, validity, count, out),
  TOO_LONG,
);

function sinceEpoch(parameter: 'BIGINT' | 'DOUBLE', microseconds: number, result: SqlType): ScalarOverload {
  return checked([parameter], result, ({ kernels, args, validity, count, out }) =>
    kernels.unitsToTimestamps(microseconds, parameter === 'DOUBLE', args[0].data, validity, count, out),
  );
}

function makeDates({ kernels, args: [years, months, days], validity, count, out }: Invocation): number {
  return kernels.makeDates(years.data, months.data, days.data, validity, count, out);
}

function makeTimes({ kernels, args: [hours, minutes, seconds], validity, count, out }: Invocation): number {
  return kernels.makeTimes(hours.data, minutes.data, seconds.data, validity, count, out);
}

function makeTimestamps({ kernels, args: [dates, times], validity, count, out }: Invocation): number {
  return kernels.makeTimestamps(dates.data, times.data, validity, count, out);
}

function bindDateOfFields([fields]: readonly Expr[], name: string): Expr {
  const type = structOf(['year', 'month', 'day'].map((field) => ({ name: field, type: BIGINT })));
  const parts = fieldExprs(castTo(fields, type)).map(({ expr }) => expr);
  return callExpr(name, DATE, parts);
}

function bindTimestamp(parts: readonly Expr[]): Expr {
  return callExpr('+', TIMESTAMP, [
    callExpr('make_date', DATE, parts.slice(0, 3)),
    callExpr('make_time', TIME, parts.slice(3)),
  ]);
}

export function now(type: SqlType): Expr {
  return castTo(parameterExpr(STATEMENT_TIME, TIMESTAMPTZ), type);
}

export function clock(type: SqlType): ScalarOverload[] {
  return [{ parameters: [], result: () => now(type) }];
}

function testingInfinity(wantsInfinite: boolean): ScalarOverload[] {
  return [DATE, TIMESTAMP, TIMESTAMPTZ].map((type) => {
    const infinity = isDateType(type) ? 2 ** 31 - 1 : 2n ** 63n - 1n;
    const infinities = [infinity, -infinity].map((value) => constantExpr(value, type));
    const result = ([moment]: readonly Expr[]): Expr => {
      const isInfinite = inList(moment, infinities);
      return wantsInfinite ? isInfinite : not(isInfinite);
    };
    return { parameters: [type.name], result };
  });
}

export const DATE_FUNCTIONS: readonly ScalarFunction[] = [
  scalar(
    '+',
    doc('Adds days or a time to a date.', "DATE '2024-02-29' + 1"),
    inEitherOrder([addingDays(1), checked(['DATE', 'TIME'], TIMESTAMP, makeTimestamps)]),
  ),
  scalar(
    '-',
    doc('Takes days from a date, or gives the days or the interval between two moments.', "DATE '2024-02-29' - 1"),
    [
      addingDays(-1),
      {
        parameters: ['DATE', 'DATE'],
        result: BIGINT,
        run: ({ kernels, args, count, out }) => kernels.subtractDates(args[0].data, args[1].data, count, out),
      },
      subtracting(false),
      SUBTRACT_INSTANTS,
      // Text could be an instant too, but is read as an interval.
      {
        parameters: ['TIMESTAMPTZ', 'VARCHAR'],
        isFirstUncast: true,
        result: ([end, text], name) => callExpr(name, TIMESTAMPTZ, [end, castTo(text, INTERVAL)]),
      },
    ],
  ),
  scalar('date_add', doc('Adds days to a date.', "date_add(DATE '2024-02-29', 1)"), asCallsOf('+', [addingDays(1)])),
  scalar(
    'age',
    doc(
      'The first less the second, in months, days and time.',
      "age(TIMESTAMP '2024-02-29 13:45:30.5', TIMESTAMP '2023-01-01')",
    ),
    [
      subtracting(true),
      {
        parameters: ['TIMESTAMP'],
        result: ([start], name) => callExpr(name, INTERVAL, [castTo(now(DATE), TIMESTAMP), start]),
      },
    ],
  ),
  scalar('date', doc('A cast to DATE.', "date(TIMESTAMP '2024-02-29 13:45:30.5')"), [
    { parameters: ['ANY'], result: ([value]) => castTo(value, DATE) },
  ]),
  scalar(
    'make_date',
    doc('From year, month and day, or a struct of them, or from days since 1970.', 'make_date(2024, 2, 29)'),
    [
      checked(['BIGINT', 'BIGINT', 'BIGINT'], DATE, makeDates, 'there is no such date'),
      { parameters: ['STRUCT'], result: bindDateOfFields },
      { parameters: ['INTEGER'], result: ([days]) => callExpr('+', DATE, [constantExpr(0, DATE), days]) },
    ],
  ),
  scalar('make_time', doc('From hours, minutes and seconds.', 'make_time(13, 45, 30.5)'), [
    checked(['BIGINT', 'BIGINT', 'DOUBLE'], TIME, makeTimes, 'there is no such time'),
  ]),
  scalar(
    'make_timestamp',
    doc(
      'From year, month, day, hours, minutes and seconds, or from microseconds since 1970.',
      'make_timestamp(2024, 2, 29, 13, 45, 30.5)',
    ),
    [
      { parameters: ['BIGINT', 'BIGINT', 'BIGINT', 'BIGINT', 'BIGINT', 'DOUBLE'], result: bindTimestamp },
      sinceEpoch('BIGINT', 1, TIMESTAMP),
    ],
  ),
  scalar('make_timestamp_ms', doc('From milliseconds since 1970.', 'make_timestamp_ms(1500)'), [
    sinceEpoch('BIGINT', 1e3, TIMESTAMP),
  ]),
  scalar('epoch_ms', doc('The timestamp of a number of milliseconds since 1970.', 'epoch_ms(1500)'), [
    sinceEpoch('BIGINT', 1e3, TIMESTAMP),
  ]),
  scalar('to_timestamp', doc('The TIMESTAMPTZ of a number of seconds since 1970.', 'to_timestamp(86400)::TIMESTAMP'), [
    sinceEpoch('DOUBLE', 1e6, TIMESTAMPTZ),
  ]),
  scalar('isinf', doc('Whether it is `infinity` or `-infinity`.', "isinf(DATE '2024-02-29')"), testingInfinity(true)),
  scalar('isfinite', doc('Whether it is not infinite.', "isfinite(DATE '2024-02-29')"), testingInfinity(false)),
  scalar('current_date', doc('`today()` as a keyword.', 'current_date IS NULL'), clock(DATE), { isKeyword: true }),
  scalar('current_timestamp', doc('`now()` as a keyword.', 'current_timestamp IS NULL'), clock(TIMESTAMPTZ), {
    isKeyword: true,
  }),
  scalar('localtimestamp', doc('`now()` as a TIMESTAMP.', 'localtimestamp IS NULL'), clock(TIMESTAMP), {
    isKeyword: true,
  }),
  scalar('current_time', doc('`now()` as a TIMETZ.', 'current_time IS NULL'), clock(TIMETZ), { isKeyword: true }),
  scalar('localtime', doc('`now()` as a TIME.', 'localtime IS NULL'), clock(TIME), { isKeyword: true }),
  scalar('now get_current_timestamp', doc('When the statement began.', 'now() IS NULL'), clock(TIMESTAMPTZ)),
  scalar('today', doc('The date on which the statement began.', 'today() IS NULL'), clock(DATE)),
];
