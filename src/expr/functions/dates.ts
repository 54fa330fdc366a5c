import { MorselError } from '../../types/errors.js';
import { BIGINT, DATE, INTERVAL, type SqlType, TIME, TIMESTAMP, TIMESTAMPTZ } from '../../types/sql-type.js';
import { castTo } from '../coercion.js';
import { inList, not } from '../conditions.js';
import { constantExpr, type Expr, parameterExpr, STATEMENT_TIME } from '../expr.js';
import type { Invocation } from '../invocation.js';
import { callExpr, type FunctionGroup, type Overload } from './overload.js';
import { checked, dropInfinite, inEitherOrder } from './time-calls.js';

function addingDays(sign: 1 | -1): Overload {
  return checked(['DATE', 'INTEGER'], DATE, ({ kernels, args, validity, count, out }) =>
    kernels.addDays(args[0].data, args[1].data, sign, validity, count, out),
  );
}

function subtracting(inMonths: boolean): Overload {
  const kernel = (call: Invocation): number => {
    if (inMonths) dropInfinite(call);
    const { kernels, args, validity, count, out } = call;
    return kernels.subtractTimestamps(inMonths, args[0].data, args[1].data, validity, count, out);
  };
  return checked(['TIMESTAMP', 'TIMESTAMP'], INTERVAL, kernel, 'the time between them is too long for an INTERVAL');
}

function sinceEpoch(parameter: 'BIGINT' | 'DOUBLE', microseconds: number, result: SqlType): Overload {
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

function bindTimestamp(parts: readonly Expr[]): Expr {
  return callExpr('+', TIMESTAMP, [
    callExpr('make_date', DATE, parts.slice(0, 3)),
    callExpr('make_time', TIME, parts.slice(3)),
  ]);
}

function now(type: SqlType): Expr {
  return castTo(parameterExpr(STATEMENT_TIME, TIMESTAMPTZ), type);
}

function clock(type: SqlType): Overload[] {
  return [{ parameters: [], result: () => now(type) }];
}

function testingInfinity(wantsInfinite: boolean): Overload[] {
  return [DATE, TIMESTAMP].map((type) => {
    const infinity = type === DATE ? 2 ** 31 - 1 : 2n ** 63n - 1n;
    const infinities = [infinity, -infinity].map((value) => constantExpr(value, type));
    const result = ([moment]: readonly Expr[]): Expr => {
      const isInfinite = inList(moment, infinities);
      return wantsInfinite ? isInfinite : not(isInfinite);
    };
    return { parameters: [type.name], result };
  });
}

function inZone(from: SqlType, to: SqlType): Overload {
  const result = ([zone, moment]: readonly Expr[]): Expr => {
    if (zone.kind === 'constant' && /^(etc\/)?(utc|gmt)$/i.test(String(zone.value))) return castTo(moment, to);
    throw new MorselError('UNSUPPORTED', "Not supported: a time zone other than 'UTC'.");
  };
  return { parameters: ['VARCHAR', from.name], result };
}

/** The functions that are also written without parentheses. */
export const CLOCK_WORDS: FunctionGroup = {
  current_date: clock(DATE),
  current_timestamp: clock(TIMESTAMPTZ),
  localtimestamp: clock(TIMESTAMP),
  localtime: clock(TIME),
};

export const DATE_FUNCTIONS: FunctionGroup = {
  '+': inEitherOrder([addingDays(1), checked(['DATE', 'TIME'], TIMESTAMP, makeTimestamps)]),
  '-': [
    addingDays(-1),
    {
      parameters: ['DATE', 'DATE'],
      result: BIGINT,
      run: ({ kernels, args, count, out }) => kernels.subtractDates(args[0].data, args[1].data, count, out),
    },
    subtracting(false),
  ],
  date_add: [addingDays(1)],
  age: [
    subtracting(true),
    {
      parameters: ['TIMESTAMP'],
      result: ([start], name) => callExpr(name, INTERVAL, [castTo(now(DATE), TIMESTAMP), start]),
    },
  ],
  date: [{ parameters: ['ANY'], result: ([value]) => castTo(value, DATE) }],
  make_date: [
    checked(['BIGINT', 'BIGINT', 'BIGINT'], DATE, makeDates, 'there is no such date'),
    { parameters: ['INTEGER'], result: ([days]) => callExpr('+', DATE, [constantExpr(0, DATE), days]) },
  ],
  make_time: [checked(['BIGINT', 'BIGINT', 'DOUBLE'], TIME, makeTimes, 'there is no such time')],
  make_timestamp: [
    { parameters: ['BIGINT', 'BIGINT', 'BIGINT', 'BIGINT', 'BIGINT', 'DOUBLE'], result: bindTimestamp },
    sinceEpoch('BIGINT', 1, TIMESTAMP),
  ],
  make_timestamp_ms: [sinceEpoch('BIGINT', 1e3, TIMESTAMP)],
  epoch_ms: [sinceEpoch('BIGINT', 1e3, TIMESTAMP)],
  to_timestamp: [sinceEpoch('DOUBLE', 1e6, TIMESTAMPTZ)],
  timezone: [inZone(TIMESTAMP, TIMESTAMPTZ), inZone(TIMESTAMPTZ, TIMESTAMP)],
  isinf: testingInfinity(true),
  isfinite: testingInfinity(false),
  ...CLOCK_WORDS,
  now: CLOCK_WORDS.current_timestamp,
  get_current_timestamp: CLOCK_WORDS.current_timestamp,
  today: CLOCK_WORDS.current_date,
};
