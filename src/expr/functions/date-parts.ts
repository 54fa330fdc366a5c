import { BIGINT, DATE, DOUBLE, INTEGER, INTERVAL, type SqlType, TIME, TIMESTAMP } from '../../types/sql-type.js';
import { DatePart } from '../../wasm/generated.js';
import { castTo } from '../coercion.js';
import { constantExpr, type Expr } from '../expr.js';
import type { Invocation } from '../invocation.js';
import { forPart } from './date-part-names.js';
import { callExpr, type FunctionGroup, type Overload } from './overload.js';
import { checked, ofFinite, withoutInfinite } from './time-calls.js';
import { TIME_UNITS, type UnitName } from './time-units.js';

function bigintExpr(value: bigint): Expr {
  return constantExpr(value, BIGINT);
}

/** An overload that hands its argument to another of the same function. */
function via(from: SqlType, result: SqlType, convert: (arg: Expr) => Expr): Overload {
  return { parameters: [from.name], result: ([arg], name) => callExpr(name, result, [convert(arg)]) };
}

function sinceMidnight(time: Expr): Expr {
  return callExpr('to_microseconds', INTERVAL, [callExpr('epoch_us', BIGINT, [time])]);
}

function ofDate(part: DatePart): Overload[] {
  const run = (call: Invocation): void =>
    withoutInfinite(call, (validity) =>
      call.kernels.extractDatePart(part, call.args[0].data, validity, call.count, call.out),
    );
  return [{ parameters: ['DATE'], result: BIGINT, run }, via(TIMESTAMP, BIGINT, (arg) => castTo(arg, DATE))];
}

/** `unitsInPeriod` is 0 for a unit that carries into no other. */
function ofInterval(unit: UnitName, unitsInPeriod = 0): Overload {
  const { field, size } = TIME_UNITS[unit];
  return {
    parameters: ['INTERVAL'],
    result: BIGINT,
    run: ({ kernels, args, count, out }) =>
      kernels.extractIntervalPart(field, size, size * unitsInPeriod, args[0].data, count, out),
  };
}

function ofTime(unit: UnitName, unitsInPeriod: number): Overload[] {
  const { size } = TIME_UNITS[unit];
  return [
    ofFinite(BIGINT, ({ kernels, count, out }, timestamps) =>
      kernels.extractTimePart(size, size * unitsInPeriod, timestamps, count, out),
    ),
    via(TIME, BIGINT, sinceMidnight),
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

const PARTS: FunctionGroup = {
  era: ofDate(DatePart.Era),
  millennium: [...ofDate(DatePart.Millennium), ofInterval('millennium')],
  century: [...ofDate(DatePart.Century), ofInterval('century')],
  decade: [...ofDate(DatePart.Decade), ofInterval('decade')],
  year: [...ofDate(DatePart.Year), ofInterval('year')],
  isoyear: ofDate(DatePart.IsoYear),
  quarter: [...ofDate(DatePart.Quarter), { parameters: ['INTERVAL'], result: quarterOfInterval }],
  month: [...ofDate(DatePart.Month), ofInterval('month', 12)],
  week: ofDate(DatePart.IsoWeek),
  yearweek: ofDate(DatePart.YearWeek),
  day: [...ofDate(DatePart.Day), ofInterval('day')],
  dayofyear: ofDate(DatePart.DayOfYear),
  dayofweek: ofDate(DatePart.DayOfWeek),
  isodow: ofDate(DatePart.IsoDayOfWeek),
  hour: ofTime('hour', 24),
  minute: ofTime('minute', 60),
  second: ofTime('second', 60),
  millisecond: ofTime('millisecond', 60e3),
  microsecond: ofTime('microsecond', 60e6),
  epoch: [
    ofFinite(DOUBLE, ({ kernels, count, out }, timestamps) => kernels.microsecondsToSeconds(timestamps, count, out)),
    via(TIME, DOUBLE, sinceMidnight),
    checked(['INTERVAL'], DOUBLE, measureInSeconds),
  ],
  julian: [
    ofFinite(DOUBLE, ({ kernels, count, out }, timestamps) => kernels.extractJulianDays(timestamps, count, out)),
  ],
};

function bindNamedPart([part, moment]: readonly Expr[]): Expr {
  const overloadOf = (name: string): Overload | undefined =>
    PARTS[name].find(
      ({ parameters: [type] }) => type === moment.type.name || (type === 'TIMESTAMP' && moment.type.name === 'DATE'),
    );
  return forPart(part, Object.keys(PARTS).filter(overloadOf), DOUBLE, (name) => {
    const { parameters, result } = overloadOf(name) as Overload;
    const args = [parameters[0] === 'TIMESTAMP' ? castTo(moment, TIMESTAMP) : moment];
    return typeof result === 'function' ? result(args, name) : callExpr(name, result, args);
  });
}

const BY_NAME = [DATE, TIMESTAMP, TIME, INTERVAL].map(
  ({ name }): Overload => ({ parameters: ['VARCHAR', name], result: bindNamedPart }),
);

function copy({ kernels, args, count, out }: Invocation): void {
  kernels.copyBytes(out, args[0].data, count * 8);
}

function fromMicroseconds(operator: string, types: readonly SqlType[]): Overload[] {
  const result = (args: readonly Expr[]): Expr =>
    callExpr(operator, BIGINT, [callExpr('epoch_us', BIGINT, args), bigintExpr(1000n)]);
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

export const DATE_PARTS: FunctionGroup = {
  ...PARTS,
  dayofmonth: PARTS.day,
  weekday: PARTS.dayofweek,
  weekofyear: PARTS.week,
  date_part: BY_NAME,
  datepart: BY_NAME,
  days_in_month: ofDate(DatePart.DaysInMonth),
  last_day: [DATE, TIMESTAMP].map(({ name }) => ({ parameters: [name], result: bindLastDay })),
  epoch_us: [
    ofFinite(BIGINT, copy),
    { parameters: ['TIME'], result: BIGINT, run: copy },
    checked(['INTERVAL'], BIGINT, ({ kernels, args, count, out }) =>
      kernels.measureIntervals(false, args[0].data, 0, count, out),
    ),
  ],
  epoch_ms: [
    ofFinite(BIGINT, ({ kernels, count, out }, timestamps) =>
      kernels.microsecondsToUnits(1000, timestamps, count, out),
    ),
    ...fromMicroseconds('//', [TIME, INTERVAL]),
  ],
  epoch_ns: fromMicroseconds('*', [TIMESTAMP, TIME, INTERVAL]),
};
