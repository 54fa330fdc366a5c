import { IntervalField, ISO_YEAR } from '../../../bindings/generated.js';
import { castTo } from '../../../expr/coercion.js';
import { callExpr, constantExpr, type Expr } from '../../../expr/expr.js';
import type { Invocation } from '../../../expr/invocation.js';
import {
  BIGINT,
  DATE,
  INTERVAL,
  isInterval,
  isTimeOfDay,
  TIME,
  TIMESTAMP,
  TIMESTAMPTZ,
  VARCHAR,
} from '../../../types/sql-type.js';
import { TIME_UNITS, type TimeUnit } from '../../../types/time-units.js';
import { readValue } from '../../../wasm/values.js';
import { doc } from '../../entry.js';
import type { ScalarFunction, ScalarOverload } from '../scalar-function.js';
import { scalar } from '../scalar-function.js';
import { forPart } from './date-part-names.js';
import { checked, dropInfinite } from './time-calls.js';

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

function truncate(call: Invocation): number {
  const { kernels, args, validity, count, out } = call;
  const { field, size } = periodOf(call);
  return kernels.truncateTimestamps(field, size, args[1].data, validity, count, out);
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

function bucket({ kernels, args: [widths, timestamps, origins], validity, count, out }: Invocation): number {
  return kernels.bucketTimestamps(widths.data, timestamps.data, origins?.data ?? 0, validity, count, out);
}

/** The third argument is an origin, or an interval by which every bucket is moved. */
function bindBucket([width, moment, third]: readonly Expr[], name: string): Expr {
  const timestamp = castTo(moment, TIMESTAMP);
  const offset = third && isInterval(third.type) && third;
  const args = offset ? [callExpr('-', TIMESTAMP, [timestamp, offset])] : [timestamp];
  if (third && !offset) args.push(castTo(third, TIMESTAMP));
  const start = callExpr(name, TIMESTAMP, [width, ...args]);
  return castTo(offset ? callExpr('+', TIMESTAMP, [start, offset]) : start, moment.type);
}

const BUCKET_FAULT =
  'the width must be positive and not mix months with smaller units, and the result must be in range';

const TRUNCATE = [TIMESTAMP, TIMESTAMPTZ].map(({ name }) => checked(['VARCHAR', name], bindPeriod, truncate));
const BOUNDARIES = counting(false);
const WHOLE_UNITS = counting(true);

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
  ),
  scalar(
    'date_sub datesub',
    doc('The whole units between the two.', "date_sub('month', DATE '2024-02-29', DATE '2024-03-01')"),
    WHOLE_UNITS,
  ),
  scalar(
    'time_bucket',
    doc(
      'The start of its bucket, with an optional origin or offset.',
      "time_bucket(INTERVAL 2 HOUR, TIMESTAMP '2024-02-29 13:45:30.5')",
    ),
    [TIMESTAMP, TIMESTAMPTZ, DATE].flatMap(({ name }) =>
      [[], [name], [INTERVAL.name]].map((third) =>
        checked(['INTERVAL', name, ...third], bindBucket, bucket, BUCKET_FAULT),
      ),
    ),
  ),
];
