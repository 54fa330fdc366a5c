import { DatePart } from '../../../bindings/generated.js';
import { castTo } from '../../../expr/coercion.js';
import { caseWhen, isNull, not } from '../../../expr/conditions.js';
import { callExpr, constantExpr, type Expr } from '../../../expr/expr.js';
import type { Invocation } from '../../../expr/invocation.js';
import { structExpr } from '../../../expr/nested.js';
import { MorselError } from '../../../types/errors.js';
import {
  BIGINT,
  DATE,
  DOUBLE,
  INTEGER,
  INTERVAL,
  isDateType,
  isTimestamp,
  type SqlType,
  TIME,
  TIMESTAMP,
  TIMESTAMPTZ,
  TIMETZ,
  VARCHAR,
} from '../../../types/sql-type.js';
import { TIME_UNITS, type UnitName } from '../../../types/time-units.js';
import { doc } from '../../entry.js';
import { call } from '../call.js';
import { constantTexts } from '../nested/lists.js';
import type { ScalarFunction, ScalarOverload } from '../scalar-function.js';
import { always, internalScalar, scalar } from '../scalar-function.js';
import { forPart } from './date-part-names.js';
import { checked, copy, ofFinite, withoutInfinite } from './time-calls.js';
import { atUtc } from './zones.js';

const YEAR_OF_ERA = 'year of era';

function bigintExpr(value: bigint): Expr {
  return constantExpr(value, BIGINT);
}

/** An overload that hands its argument to another of the same function. */
function via(from: SqlType, result: SqlType, convert: (arg: Expr) => Expr): ScalarOverload {
  return { parameters: [from.name], result: ([arg], name) => callExpr(name, result, [convert(arg)]) };
}

function sinceMidnight(time: Expr): Expr {
  return callExpr('to_microseconds', INTERVAL, [call('epoch_us', [time])]);
}

function ofDate(part: DatePart): ScalarOverload[] {
  const run = (call: Invocation): void =>
    withoutInfinite(call, (validity) =>
      call.kernels.extractDatePart(part, call.args[0].data, validity, call.count, call.out),
    );
  return [{ parameters: ['DATE'], result: BIGINT, run }, via(TIMESTAMP, BIGINT, (arg) => castTo(arg, DATE))];
}

/** `unitsInPeriod` is 0 for a unit that carries into no other. */
function ofInterval(unit: UnitName, unitsInPeriod = 0): ScalarOverload {
  const { field, size } = TIME_UNITS[unit];
  return {
    parameters: ['INTERVAL'],
    result: BIGINT,
    run: ({ kernels, args, count, out }) =>
      kernels.extractIntervalPart(field, size, size * unitsInPeriod, args[0].data, count, out),
  };
}

function ofTime(unit: UnitName, unitsInPeriod: number): ScalarOverload[] {
  const { size } = TIME_UNITS[unit];
  return [
    ofFinite(BIGINT, ({ kernels, count, out }, timestamps) =>
      kernels.extractTimePart(size, size * unitsInPeriod, timestamps, count, out),
    ),
    ...[TIME, TIMETZ].map((type) => via(type, BIGINT, sinceMidnight)),
    ofInterval(unit, unit === 'hour' ? 0 : unitsInPeriod),
  ];
}

function measureInSeconds({ kernels, args, validity, count, out }: Invocation): number {
  const overflow = kernels.measureIntervals(true, args[0].data, validity, count, out);
  kernels.microsecondsToSeconds(out, count, out);
  return overflow;
}

function quarterOfInterval(args: readonly Expr[]): Expr {
  return callExpr('+', BIGINT, [
    callExpr('//', BIGINT, [callExpr('month', BIGINT, args), bigintExpr(3n)]),
    bigintExpr(1n),
  ]);
}

/** As in DuckDB, the years of a TIMESTAMPTZ count up before the year 1 too. */
function yearOfInstant([instant]: readonly Expr[]): Expr {
  return callExpr(YEAR_OF_ERA, BIGINT, [castTo(castTo(instant, TIMESTAMP), DATE)]);
}

/** How far a local time is ahead of its instant. */
export function secondsAhead(local: Expr, instant: Expr): Expr {
  const microseconds = [local, atUtc(instant)].map((moment) => callExpr('epoch_us', BIGINT, [moment]));
  return callExpr('//', BIGINT, [callExpr('-', BIGINT, microseconds), bigintExpr(1_000_000n)]);
}

function refuseDates(call: Invocation): void {
  const { kernels, args, count, out } = call;
  kernels.extractDatePart(DatePart.Era, args[0].data, call.writableValidity(), count, out);
  if (kernels.countBits(call.validity, count) > 0) throw new MorselError('CONVERSION', 'A DATE has no time zone');
}

function clear({ kernels, count, out }: Invocation): void {
  kernels.clearBytes(out, count * 8);
}

const OFFSETS: readonly ScalarOverload[] = [
  ofFinite(BIGINT, clear),
  { parameters: ['TIMESTAMPTZ'], result: ([instant]) => secondsAhead(castTo(instant, TIMESTAMP), instant) },
  { parameters: ['DATE'], result: BIGINT, run: refuseDates, canFail: always },
  { parameters: ['TIME'], result: BIGINT, run: clear },
  {
    parameters: ['TIMETZ'],
    result: BIGINT,
    run: ({ kernels, args, count, out }) => kernels.unpackZonedTimes(true, args[0].data, count, out),
  },
];

/** The whole units of an offset, beyond those of the period. Both are in seconds. */
function ofOffset(unit: bigint, period: bigint): ScalarOverload[] {
  const result = (args: readonly Expr[]): Expr =>
    call('//', [call('%', [call('timezone', args), bigintExpr(period)]), bigintExpr(unit)]);
  return OFFSETS.map(({ parameters }) => ({ parameters, result }));
}

const PARTS: readonly ScalarFunction[] = [
  scalar('era', doc('1 from the year 1 on, else 0.', "era(DATE '2024-02-29')"), ofDate(DatePart.Era)),
  scalar(
    'millennium',
    doc('The millennium, of which the first began in the year 1.', "millennium(DATE '2024-02-29')"),
    [...ofDate(DatePart.Millennium), ofInterval('millennium')],
  ),
  scalar('century', doc('The century, of which the first began in the year 1.', "century(DATE '2024-02-29')"), [
    ...ofDate(DatePart.Century),
    ofInterval('century'),
  ]),
  scalar('decade', doc('The year divided by 10.', "decade(DATE '2024-02-29')"), [
    ...ofDate(DatePart.Decade),
    { parameters: ['TIMESTAMPTZ'], result: (args) => callExpr('//', BIGINT, [yearOfInstant(args), bigintExpr(10n)]) },
    ofInterval('decade'),
  ]),
  scalar('year', doc('The year.', "year(DATE '2024-02-29')"), [
    ...ofDate(DatePart.Year),
    { parameters: ['TIMESTAMPTZ'], result: yearOfInstant },
    ofInterval('year'),
  ]),
  scalar('isoyear', doc('The year of the ISO week.', "isoyear(DATE '2024-02-29')"), ofDate(DatePart.IsoYear)),
  scalar('quarter', doc('The quarter, from 1.', "quarter(DATE '2024-02-29')"), [
    ...ofDate(DatePart.Quarter),
    { parameters: ['INTERVAL'], result: quarterOfInterval },
  ]),
  scalar('month', doc('The month, from 1.', "month(DATE '2024-02-29')"), [
    ...ofDate(DatePart.Month),
    ofInterval('month', 12),
  ]),
  scalar('week weekofyear', doc('The ISO week.', "week(DATE '2024-02-29')"), ofDate(DatePart.IsoWeek)),
  scalar(
    'yearweek',
    doc('The ISO year and week in one number.', "yearweek(DATE '2024-02-29')"),
    ofDate(DatePart.YearWeek),
  ),
  scalar('day dayofmonth', doc('The day of the month.', "day(DATE '2024-02-29')"), [
    ...ofDate(DatePart.Day),
    ofInterval('day'),
  ]),
  scalar('dayofyear', doc('The day of the year, from 1.', "dayofyear(DATE '2024-02-29')"), ofDate(DatePart.DayOfYear)),
  scalar(
    'dayofweek weekday',
    doc('The day of the week, from 0 for Sunday.', "dayofweek(DATE '2024-02-29')"),
    ofDate(DatePart.DayOfWeek),
  ),
  scalar(
    'isodow',
    doc('The day of the week, from 1 for Monday.', "isodow(DATE '2024-02-29')"),
    ofDate(DatePart.IsoDayOfWeek),
  ),
  scalar('hour', doc('The hour.', "hour(TIMESTAMP '2024-02-29 13:45:30.5')"), ofTime('hour', 24)),
  scalar('minute', doc('The minute.', "minute(TIMESTAMP '2024-02-29 13:45:30.5')"), ofTime('minute', 60)),
  scalar('second', doc('The whole second.', "second(TIMESTAMP '2024-02-29 13:45:30.5')"), ofTime('second', 60)),
  scalar(
    'millisecond',
    doc('The milliseconds of the minute.', "millisecond(TIMESTAMP '2024-02-29 13:45:30.5')"),
    ofTime('millisecond', 60e3),
  ),
  scalar(
    'microsecond',
    doc('The microseconds of the minute.', "microsecond(TIMESTAMP '2024-02-29 13:45:30.5')"),
    ofTime('microsecond', 60e6),
  ),
  scalar('epoch', doc('Seconds since 1970.', "epoch(TIMESTAMP '2024-02-29 13:45:30.5')"), [
    ofFinite(DOUBLE, ({ kernels, count, out }, timestamps) => kernels.microsecondsToSeconds(timestamps, count, out)),
    via(TIMESTAMPTZ, DOUBLE, atUtc),
    ...[TIME, TIMETZ].map((type) => via(type, DOUBLE, sinceMidnight)),
    checked(['INTERVAL'], DOUBLE, measureInSeconds),
  ]),
  scalar('julian', doc('The Julian day.', "julian(DATE '2024-02-29')"), [
    ofFinite(DOUBLE, ({ kernels, count, out }, timestamps) => kernels.extractJulianDays(timestamps, count, out)),
  ]),
  scalar('timezone', doc('The seconds by which it is ahead of UTC.', "timezone(TIMETZ '12:00:00+05:30')"), OFFSETS),
  scalar(
    'timezone_hour',
    doc('The hours of its offset.', "timezone_hour(TIMETZ '12:00:00+05:30')"),
    ofOffset(3600n, 86_400n),
  ),
  scalar(
    'timezone_minute',
    doc('The minutes of its offset.', "timezone_minute(TIMETZ '12:00:00+05:30')"),
    ofOffset(60n, 3600n),
  ),
];

function bindNamedPart([part, moment]: readonly Expr[]): Expr {
  const isLikeTimestamp = isDateType(moment.type) || isTimestamp(moment.type);
  const overloadOf = (name: string): ScalarOverload | undefined => {
    const { overloads = [] } = PARTS.find(({ names }) => names[0] === name) ?? {};
    const taking = (type: SqlType): ScalarOverload | undefined =>
      overloads.find(({ parameters }) => parameters[0] === type.name);
    return taking(moment.type) ?? (isLikeTimestamp ? taking(TIMESTAMP) : undefined);
  };
  return forPart(part, PARTS.map(({ names }) => names[0]).filter(overloadOf), DOUBLE, (name) => {
    const { parameters, result } = overloadOf(name) as ScalarOverload;
    const args = [parameters[0] === 'TIMESTAMP' ? castTo(moment, TIMESTAMP) : moment];
    return typeof result === 'function' ? result(args, name, {}) : callExpr(name, result, args);
  });
}

function bindNamedParts([list, moment]: readonly Expr[]): Expr {
  const fields = constantTexts(list, 'The parts').map((name) => ({
    name,
    expr: bindNamedPart([
      constantExpr(name, VARCHAR),
      isDateType(moment.type) && /^timezone/i.test(name) ? castTo(moment, TIMESTAMP) : moment,
    ]),
  }));
  return caseWhen([{ when: not(isNull(moment)), result: structExpr(fields) }]);
}

const BY_NAME = [DATE, TIMESTAMP, TIMESTAMPTZ, TIME, TIMETZ, INTERVAL].flatMap(({ name }): ScalarOverload[] => [
  { parameters: ['VARCHAR', name], result: bindNamedPart },
  { parameters: ['LIST', name], result: bindNamedParts },
]);

function fromMicroseconds(operator: string, types: readonly SqlType[]): ScalarOverload[] {
  const result = (args: readonly Expr[]): Expr =>
    callExpr(operator, BIGINT, [call('epoch_us', args), bigintExpr(1000n)]);
  return types.map(({ name }) => ({ parameters: [name], result }));
}

function bindLastDay([moment]: readonly Expr[]): Expr {
  const date = castTo(moment, DATE);
  const daysLeft = callExpr(
    '-',
    BIGINT,
    ['days_in_month', 'day'].map((name) => callExpr(name, BIGINT, [date])),
  );
  return callExpr('+', DATE, [date, castTo(daysLeft, INTEGER)]);
}

export const DATE_PARTS: readonly ScalarFunction[] = [
  ...PARTS,
  internalScalar(YEAR_OF_ERA, ofDate(DatePart.YearOfEra)),
  scalar(
    'date_part datepart',
    doc(
      'A part by its name, or a struct of those in a list. Also `EXTRACT(part FROM value)`.',
      "date_part('month', DATE '2024-02-29')",
    ),
    BY_NAME,
  ),
  scalar(
    'days_in_month',
    doc('The length of its month.', "days_in_month(DATE '2024-02-29')"),
    ofDate(DatePart.DaysInMonth),
  ),
  scalar(
    'last_day',
    doc('The last day of its month.', "last_day(DATE '2024-02-01')"),
    [DATE, TIMESTAMP].map(({ name }) => ({ parameters: [name], result: bindLastDay })),
  ),
  scalar('epoch_us', doc('Microseconds since 1970.', "epoch_us(TIMESTAMP '2024-02-29 13:45:30.5')"), [
    ofFinite(BIGINT, copy),
    via(TIMESTAMPTZ, BIGINT, atUtc),
    { parameters: ['TIME'], result: BIGINT, run: copy },
    via(TIMETZ, BIGINT, (time) => castTo(time, TIME)),
    checked(['INTERVAL'], BIGINT, ({ kernels, args, count, out }) =>
      kernels.measureIntervals(false, args[0].data, 0, count, out),
    ),
  ]),
  scalar('epoch_ms', doc('Milliseconds since 1970.', "epoch_ms(TIMESTAMP '2024-02-29 13:45:30.5')"), [
    ofFinite(BIGINT, ({ kernels, count, out }, timestamps) =>
      kernels.microsecondsToUnits(1000, timestamps, count, out),
    ),
    via(TIMESTAMPTZ, BIGINT, atUtc),
    ...fromMicroseconds('//', [TIME, TIMETZ, INTERVAL]),
  ]),
  scalar('epoch_ns', doc('Nanoseconds since 1970.', "epoch_ns(TIMESTAMP '2024-02-29 13:45:30.5')"), [
    ...fromMicroseconds('*', [TIMESTAMP, TIMESTAMPTZ, TIME, TIMETZ, INTERVAL]),
    { ...ofFinite(BIGINT, copy), parameters: ['TIMESTAMP_NS'] },
  ]),
];
