import { IntervalField, ISO_YEAR } from '../../../bindings/generated.js';
import { castTo } from '../../../expr/coercion.js';
import { callExpr, constantExpr, type Expr } from '../../../expr/expr.js';
import type { Invocation } from '../../../expr/invocation.js';
import {
  BIGINT,
  DATE,
  INTERVAL,
  isInstant,
  isInterval,
  isTimeOfDay,
  TIME,
  TIMESTAMP,
  TIMESTAMPTZ,
  VARCHAR,
} from '../../../types/sql-type.js';
import { TIME_UNITS, type TimeUnit } from '../../../types/time-units.js';
import { sessionZone } from '../../../types/time-zone.js';
import type { Pointer } from '../../../wasm/heap.js';
import { readValue } from '../../../wasm/values.js';
import { storeSessionZone, storeZones } from '../../../wasm/zones.js';
import { doc } from '../../entry.js';
import { call } from '../call.js';
import type { ScalarFunction, ScalarOverload } from '../scalar-function.js';
import { scalar } from '../scalar-function.js';
import { forPart } from './date-part-names.js';
import { checked, dropInfinite, withoutInfinite } from './time-calls.js';
import { atUtc, inZonesOf, localTimesOf } from './zones.js';

/** The period that each date part stands for. */
const PERIODS: Readonly<Record<string, TimeUnit>> = {
  ...TIME_UNITS,
  isoyear: { field: IntervalField.Months, size: ISO_YEAR },
  yearweek: TIME_UNITS.week,
  dayofweek: TIME_UNITS.day,
  isodow: TIME_UNITS.day,
  dayofyear: TIME_UNITS.day,
  julian: TIME_UNITS.day,
  epoch: TIME_UNITS.second,
};
const NAMES = Object.keys(PERIODS);
const NAMES_WITH_ERA = [...NAMES, 'era'];
const NAMES_WITHIN_DAY = NAMES.filter((name) => PERIODS[name].field === IntervalField.Microseconds);

/** A bound call's first argument is a constant among `NAMES`. */
function bindPeriod([part, ...moments]: readonly Expr[], name: string): Expr {
  const [{ type: operand }] = moments;
  const type = moments.length === 1 ? operand : BIGINT;
  return forPart(part, isTimeOfDay(operand) ? NAMES_WITHIN_DAY : NAMES, type, (period) =>
    callExpr(name, type, [constantExpr(period, VARCHAR), ...moments]),
  );
}

function periodOf({ args, scratch }: Invocation): TimeUnit {
  return PERIODS[String(readValue(scratch.heap, args[0], 0))];
}

function truncate(call: Invocation, timestamps: Pointer = call.args[1].data): number {
  const { kernels, validity, count, out } = call;
  const { field, size } = periodOf(call);
  return kernels.truncateTimestamps(field, size, timestamps, validity, count, out);
}

/** No offset has a fraction of a second. A minute keeps the offset of its instant, and longer periods find their own. */
function truncateInstants(call: Invocation): number {
  const { kernels, args, validity, count, out, scratch } = call;
  const { field, size } = periodOf(call);
  const microseconds = field === IntervalField.Microseconds ? size : Infinity;
  if (sessionZone().isUtc || microseconds <= TIME_UNITS.second.size) return truncate(call);
  const zones = storeZones(scratch, count);
  call.check(truncate(call, localTimesOf(call, zones, args[1].data)));
  const models = microseconds === TIME_UNITS.minute.size ? args[1].data : 0;
  return kernels.toInstants(zones, out, models, validity, false, count, out);
}

function truncateIntervals(call: Invocation): void {
  const { field, size } = periodOf(call);
  const months = size === ISO_YEAR ? TIME_UNITS.year.size : size;
  call.kernels.truncateIntervals(field, months, call.args[1].data, call.count, call.out);
}

function counting(isWhole: boolean): ScalarOverload[] {
  const kernel = (call: Invocation): number => {
    dropInfinite(call);
    const { kernels, args, validity, count, out, scratch } = call;
    const [, { data: starts }, { data: ends }] = args;
    const { field, size } = periodOf(call);
    return isWhole
      ? kernels.countWholeUnits(field, size, starts, ends, validity, count, out)
      : kernels.countBoundaries(field, size, starts, ends, validity, count, scratch.allocate(count * 8), out);
  };
  return [TIMESTAMP, TIME].map(({ name }) => checked(['VARCHAR', name, name], bindPeriod, kernel));
}

function erasBetween([start, end]: readonly Expr[]): Expr {
  return call('-', [call('era', [end]), call('era', [start])]);
}

/** Days and longer periods are counted on the session's clock, and shorter ones as the time that passes. */
function bindInstantBoundaries([part, ...instants]: readonly Expr[], name: string): Expr {
  return forPart(part, NAMES_WITH_ERA, BIGINT, (period) => {
    if (period === 'era') return erasBetween(instants);
    const unit = constantExpr(period, VARCHAR);
    const starts = instants.map((instant) => callExpr('date_trunc', TIMESTAMPTZ, [unit, instant]));
    if (NAMES_WITHIN_DAY.includes(period) && !sessionZone().isUtc)
      return callExpr('date_sub', BIGINT, [unit, ...starts.map(atUtc)]);
    const locals = (period === 'yearweek' ? starts : instants).map((instant) => castTo(instant, TIMESTAMP));
    return callExpr(name, BIGINT, [unit, ...locals]);
  });
}

function bindWholeSteps([part, ...instants]: readonly Expr[], name: string): Expr {
  return forPart(part, NAMES_WITH_ERA, BIGINT, (period) => {
    if (period === 'era') return erasBetween(instants);
    const { field } = PERIODS[period];
    const isFixed = field === IntervalField.Microseconds || (field === IntervalField.Days && sessionZone().isUtc);
    return callExpr(name, BIGINT, [constantExpr(period, VARCHAR), ...(isFixed ? instants.map(atUtc) : instants)]);
  });
}

function countWholeSteps(call: Invocation): void {
  dropInfinite(call);
  const { kernels, args, validity, count, out, scratch } = call;
  const { field, size } = periodOf(call);
  const zones = storeSessionZone(scratch, count);
  const steps = size === ISO_YEAR ? TIME_UNITS.year.size : size;
  kernels.countWholeSteps(
    zones,
    field === IntervalField.Months,
    steps,
    args[1].data,
    args[2].data,
    validity,
    count,
    out,
  );
}

function bucket(call: Invocation): number {
  const {
    kernels,
    args: [widths, timestamps, origins],
    count,
    out,
  } = call;
  if (origins) withoutInfinite(call, (validity) => kernels.dropInfinite(origins.data, validity, count));
  return kernels.bucketTimestamps(widths.data, timestamps.data, origins?.data ?? 0, call.validity, count, out);
}

function bucketInZone(call: Invocation): number {
  const { kernels, args, validity, count, out } = call;
  return inZonesOf(call, 2, (zones) => kernels.bucketInstants(zones, args[0].data, args[1].data, validity, count, out));
}

/** As in DuckDB, the buckets of a TIMESTAMPTZ are those of UTC, unless the call names a zone. */
function asTimestamp(moment: Expr): Expr {
  if (isTimeOfDay(moment.type)) return callExpr('+', TIMESTAMP, [constantExpr(0, DATE), moment]);
  return isInstant(moment.type) ? atUtc(moment) : castTo(moment, TIMESTAMP);
}

/** The third argument is an origin, or an interval by which every bucket is moved. */
function bindBucket([width, moment, third]: readonly Expr[], name: string): Expr {
  const timestamp = asTimestamp(moment);
  const offset = third && isInterval(third.type) && third;
  const args = offset ? [callExpr('-', TIMESTAMP, [timestamp, offset])] : [timestamp];
  if (third && !offset) args.push(asTimestamp(third));
  const start = callExpr(name, TIMESTAMP, [width, ...args]);
  const moved = offset ? callExpr('+', TIMESTAMP, [start, offset]) : start;
  return isInstant(moment.type) ? atUtc(moved) : castTo(moved, moment.type);
}

const BUCKET_FAULT =
  'the width must be positive and not mix months with smaller units, and the result must be in range';

const TRUNCATE: readonly ScalarOverload[] = [
  checked(['VARCHAR', 'TIMESTAMP'], bindPeriod, truncate),
  checked(['VARCHAR', 'TIMESTAMPTZ'], bindPeriod, truncateInstants),
  { parameters: ['VARCHAR', 'INTERVAL'], result: bindPeriod, run: truncateIntervals },
];
const OF_INSTANTS = ['VARCHAR', 'TIMESTAMPTZ', 'TIMESTAMPTZ'] as const;
const BOUNDARIES = [...counting(false), { parameters: OF_INSTANTS, result: bindInstantBoundaries }];
const WHOLE_UNITS = [...counting(true), { parameters: OF_INSTANTS, result: bindWholeSteps, run: countWholeSteps }];

export const DATE_PERIODS: readonly ScalarFunction[] = [
  scalar(
    'date_trunc datetrunc',
    doc('The start of its year, month or other part.', "date_trunc('month', TIMESTAMP '2024-02-29 13:45:30.5')"),
    TRUNCATE,
  ),
  scalar(
    'date_diff datediff',
    doc('The boundaries of a part between the two.', "date_diff('month', DATE '2024-02-29', DATE '2024-03-01')"),
    BOUNDARIES,
    { inDifference: 'boundaries' },
  ),
  scalar(
    'date_sub datesub',
    doc('The whole units between the two.', "date_sub('month', DATE '2024-02-29', DATE '2024-03-01')"),
    WHOLE_UNITS,
  ),
  scalar(
    'time_bucket',
    doc(
      'The start of its bucket, with an optional origin, offset or zone.',
      "time_bucket(INTERVAL 2 HOUR, TIMESTAMP '2024-02-29 13:45:30.5')",
    ),
    [
      ...[TIMESTAMP, TIMESTAMPTZ, DATE, TIME].flatMap(({ name }) =>
        [[], [name], [INTERVAL.name]].map((third) =>
          checked(['INTERVAL', name, ...third], bindBucket, bucket, BUCKET_FAULT),
        ),
      ),
      checked(['INTERVAL', 'TIMESTAMPTZ', 'VARCHAR'], TIMESTAMPTZ, bucketInZone, BUCKET_FAULT),
    ],
  ),
];
