import { MorselError } from '../../types/errors.js';
import { didYouMean } from '../../types/nearest-match.js';
import { BIGINT, DATE, DOUBLE, type SqlType, TIMESTAMP } from '../../types/sql-type.js';
import { DatePart } from '../../wasm/generated.js';
import type { Pointer } from '../../wasm/heap.js';
import { castTo } from '../coercion.js';
import { constantExpr, type Expr } from '../expr.js';
import type { Invocation } from '../invocation.js';
import { callExpr, type FunctionGroup, type Overload } from './overload.js';
import { PART_NAMES, partNamed, TIME_UNITS, type UnitName } from './time-units.js';

interface Part {
  /** The type that the kernel reads. */
  readonly operand: SqlType;
  readonly result: SqlType;
  extract(call: Invocation, values: Pointer, validity: Pointer): void;
}

function ofDate(part: DatePart): Part {
  return {
    operand: DATE,
    result: BIGINT,
    extract: ({ kernels, count, out }, dates, validity) => kernels.extractDatePart(part, dates, validity, count, out),
  };
}

function ofTime(unit: UnitName, unitsInPeriod: number): Part {
  const { size } = TIME_UNITS[unit];
  return {
    operand: TIMESTAMP,
    result: BIGINT,
    extract: ({ kernels, count, out }, timestamps, validity) =>
      kernels.extractTimePart(size, size * unitsInPeriod, timestamps, validity, count, out),
  };
}

const PARTS: Readonly<Record<string, Part>> = {
  millennium: ofDate(DatePart.Millennium),
  century: ofDate(DatePart.Century),
  decade: ofDate(DatePart.Decade),
  year: ofDate(DatePart.Year),
  isoyear: ofDate(DatePart.IsoYear),
  quarter: ofDate(DatePart.Quarter),
  month: ofDate(DatePart.Month),
  week: ofDate(DatePart.IsoWeek),
  day: ofDate(DatePart.Day),
  dayofyear: ofDate(DatePart.DayOfYear),
  dayofweek: ofDate(DatePart.DayOfWeek),
  isodow: ofDate(DatePart.IsoDayOfWeek),
  hour: ofTime('hour', 24),
  minute: ofTime('minute', 60),
  second: ofTime('second', 60),
  millisecond: ofTime('millisecond', 60e3),
  microsecond: ofTime('microsecond', 60e6),
  epoch: {
    operand: TIMESTAMP,
    result: DOUBLE,
    extract: ({ kernels, count, out }, timestamps, validity) => kernels.extractEpoch(timestamps, validity, count, out),
  },
};

function bindPart([moment]: readonly Expr[], name: string): Expr {
  const { operand, result } = PARTS[name];
  return callExpr(name, result, [castTo(moment, operand)]);
}

function overloadsOf({ operand, extract }: Part): Overload[] {
  const run = (call: Invocation): void => {
    extract(call, call.args[0].data, call.writableValidity());
    // Infinite dates are rare, and later kernels are faster without a bitmap.
    if (call.kernels.countBits(call.validity, call.count) === call.count) call.validity = 0;
  };
  return [DATE, TIMESTAMP].map((type) => ({
    parameters: [type.name],
    result: bindPart,
    ...(type === operand && { run }),
  }));
}

/** The part decides the result's type, so it must be known early. */
function bindNamedPart([part, moment]: readonly Expr[]): Expr {
  if (part.kind !== 'constant') throw new MorselError('UNSUPPORTED', 'Write the part of a date as a plain string');
  if (part.value === null) return constantExpr(null, DOUBLE);
  const spelling = String(part.value);
  const name = partNamed(spelling);
  if (name) return bindPart([moment], name);
  if (/^(era|julian|yearweek|timezone(_hour|_minute)?)$/i.test(spelling)) {
    throw new MorselError('UNSUPPORTED', `Not supported: the date part "${spelling}".`);
  }
  throw new MorselError('BINDER', `Unknown date part "${spelling}".${didYouMean(spelling, PART_NAMES)}`);
}

const BY_NAME = [DATE, TIMESTAMP].map(
  ({ name }): Overload => ({ parameters: ['VARCHAR', name], result: bindNamedPart }),
);

export const DATE_PARTS: FunctionGroup = {
  ...Object.fromEntries(Object.entries(PARTS).map(([name, part]) => [name, overloadsOf(part)])),
  date_part: BY_NAME,
  datepart: BY_NAME,
};
