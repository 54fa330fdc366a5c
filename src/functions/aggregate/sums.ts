import { ExactSumLayout, IntervalSumLayout, Physical, Rounding, StateKind } from '../../bindings/generated.js';
import { castTo } from '../../expr/coercion.js';
import { asDecimal, formatOf, isExact, scaleOf } from '../../expr/exact-type.js';
import { callExpr, constantExpr } from '../../expr/expr.js';
import { denseSpanOf } from '../../storage/stored-rows.js';
import { MorselError } from '../../types/errors.js';
import type { SqlType } from '../../types/sql-type.js';
import {
  BIGINT,
  DOUBLE,
  decimal,
  HUGEINT,
  isDecimal,
  isFloating,
  isInteger,
  isNumeric,
  MAX_DECIMAL_PRECISION,
  physicalOf,
  widthOf,
} from '../../types/sql-type.js';
import type { Pointer } from '../../wasm/heap.js';
import type { Vector } from '../../wasm/vector.js';
import { doc } from '../entry.js';
import type { AggregateFunction, AggregateOverload, AggregateParameter, TwoSteps } from './aggregate-function.js';
import { aggregate, internalAggregate, orZero } from './aggregate-function.js';
import {
  ANY,
  DATE_AS_TIMESTAMP,
  INTEGERS,
  MOMENT,
  oneOf,
  REAL,
  RESCALED_AS_TIMESTAMP,
  TRUTH_VALUE,
  UHUGEINT_AS_DOUBLE,
  WIDE_INTEGERS,
} from './parameters.js';
import type { Accumulator, Reader, Reading, Update } from './state.js';

const WIDEST_INTEGER = decimal(MAX_DECIMAL_PRECISION, 0);
/** The sum of integers, or of the digits of narrow decimals, in 128 bits. */
export const WIDE_TOTAL = 'wide total';
/** The sum of such totals, as a BIGINT. */
const NARROW_TOTAL = 'narrow total';
/** Fewer than ten billion values of this many digits cannot overflow a sum. */
const MAX_SAFE_DIGITS = 28;

/** A stored column without NULLs is not read for this. */
function validityOf(values: Vector): Pointer {
  return denseSpanOf(values) ? 0 : values.flat().validity;
}

export const NULL_COUNT: Accumulator = {
  kind: StateKind.Count,
  bytes: 8,
  update({ heap, groups, offset, count }: Update, values: Vector): void {
    const validity = validityOf(values);
    if (validity) heap.kernels.countByValidity(groups, offset, validity, false, count);
  },
};

export const VALUE_COUNT: Accumulator = {
  kind: StateKind.Count,
  bytes: 8,
  update({ heap, groups, offset, count }: Update, values: Vector): void {
    const validity = validityOf(values);
    if (validity) heap.kernels.countByValidity(groups, offset, validity, true, count);
    else heap.kernels.countRows(groups, offset, count);
  },
};

function addValues({ heap, groups, offset, count }: Update, values: Vector): void {
  const { type, data, validity } = values.flat();
  heap.kernels.sumValues(groups, offset, physicalOf(type), data, validity, count);
}

function addIntegers(update: Update, values: Vector): void {
  const span = update.groups ? undefined : denseSpanOf(values);
  if (span) update.heap.kernels.sumStored(update.offset, span.segment, span.first, update.count);
  else addValues(update, values);
}

const SUM: Accumulator = { kind: StateKind.Sum, bytes: ExactSumLayout.high, update: addIntegers };
const WIDE_SUM: Accumulator = { kind: StateKind.WideSum, bytes: ExactSumLayout.byteLength, update: addValues };
const DOUBLE_SUM: Accumulator = { kind: StateKind.DoubleSum, bytes: 8, update: addValues };
const INTERVAL_SUM: Accumulator = {
  kind: StateKind.IntervalSum,
  bytes: IntervalSumLayout.byteLength,
  update({ heap, groups, offset, count }: Update, values: Vector): void {
    const { data, validity } = values.flat();
    heap.kernels.sumIntervals(groups, offset, data, validity, count);
  },
};

function sumOf(type: SqlType): Accumulator {
  if (physicalOf(type) === Physical.Interval) return INTERVAL_SUM;
  if (physicalOf(type) === Physical.F64) return DOUBLE_SUM;
  return physicalOf(type) === Physical.I128 ? WIDE_SUM : SUM;
}

function readBigintSums({ kernels, states, stride, count, out }: Reading): undefined {
  if (kernels.readBigintSums(states, stride, count, out) >= 0) throw beyondBigint();
}

function beyondBigint(): MorselError {
  return new MorselError('CONVERSION', 'Overflow in sum: the total does not fit a BIGINT. Sum a HUGEINT instead');
}

function readNarrowedSums(reading: Reading): undefined {
  const { kernels, scratch, validity, count, out } = reading;
  const wide = scratch.allocate(count * widthOf(WIDEST_INTEGER));
  readDecimalSums({ ...reading, out: wide });
  const [from, to] = [WIDEST_INTEGER, BIGINT].map(formatOf);
  if (kernels.rescaleExact(from, to, 0, 0, Rounding.HalfAway, wide, validity, false, count, out) >= 0)
    throw beyondBigint();
}

function wideSumReader(type: SqlType, description: string): Reader {
  return ({ kernels, argument, states, stride, count, out }): undefined => {
    if (kernels.readDecimalSums(physicalOf(argument), formatOf(type), states, stride, count, out) < 0) return;
    throw new MorselError('CONVERSION', `Overflow in sum: the total does not fit a ${description}`);
  };
}

const readDecimalSums = wideSumReader(WIDEST_INTEGER, 'DECIMAL of 38 digits');

function readDoubleSums({ kernels, states, stride, count, out }: Reading): undefined {
  kernels.copyFields(8, states, stride, count, out, 8);
}

function readAverages({ kernels, argument, states, stride, count, counts, out }: Reading): undefined {
  const unit = isDecimal(argument) ? Number(10n ** BigInt(argument.scale)) : 1;
  kernels.readAverages(physicalOf(argument), states, stride, count, counts, unit, out);
}

function readTimestampAverages({ kernels, states, stride, count, counts, out }: Reading): undefined {
  kernels.readTimestampAverages(states, stride, count, counts, out);
}

function readIntervalAverages({ kernels, states, stride, count, counts, out }: Reading): undefined {
  kernels.readIntervalAverages(states, stride, count, counts, out);
}

function widestDecimal(type: SqlType): SqlType {
  return decimal(MAX_DECIMAL_PRECISION, isDecimal(type) ? type.scale : 0);
}

function fromSum(
  parameter: AggregateParameter,
  read: Reader,
  returns?: AggregateOverload['returns'],
): AggregateOverload {
  return { parameters: [parameter], returns, state: { accumulator: sumOf, read } };
}

function sumInTwoSteps(argument: SqlType = BIGINT): TwoSteps {
  if (isInteger(argument) && physicalOf(argument) === Physical.I64)
    return { steps: [[WIDE_TOTAL, NARROW_TOTAL]], hasWiderParts: true };
  return { steps: [['sum', 'sum']], canFail: isExact(argument) && asDecimal(argument).precision > MAX_SAFE_DIGITS };
}

/** The quotient is rounded just once, so that the mean of equal values is that value. */
function averageInTwoSteps(argument: SqlType = DOUBLE): TwoSteps | undefined {
  if (!isNumeric(argument) || physicalOf(argument) === Physical.I128) return undefined;
  const unit = constantExpr(Number(10n ** BigInt(scaleOf(argument))), DOUBLE);
  return {
    steps: [
      [isFloating(argument) ? 'sum' : WIDE_TOTAL, 'sum'],
      ['count', 'sum'],
    ],
    finish: ([total, count]) =>
      callExpr('/', DOUBLE, [castTo(total, DOUBLE), callExpr('*', DOUBLE, [castTo(count, DOUBLE), unit])]),
  };
}

export const SUMS: readonly AggregateFunction[] = [
  aggregate(
    'count',
    doc('The rows, or with an argument, the values that are not NULL.', 'count(*)'),
    [
      { parameters: [], returns: BIGINT },
      { parameters: [ANY], returns: BIGINT },
    ],
    { inTwoSteps: () => ({ steps: [['count', 'sum']], finish: ([total]) => orZero(total) }), countsRows: true },
  ),
  aggregate(
    'count_if countif',
    doc('The rows where the argument is true.', 'count_if(x > 1)'),
    [fromSum(TRUTH_VALUE, readBigintSums, BIGINT)],
    { inTwoSteps: () => ({ steps: [['count_if', 'sum']] }) },
  ),
  aggregate(
    'sum',
    doc('The total. It is exact for integers and decimals.', 'sum(x)'),
    [
      fromSum(oneOf('BOOLEAN', ...INTEGERS), readBigintSums, BIGINT),
      fromSum(oneOf('DECIMAL'), readDecimalSums, widestDecimal),
      fromSum(oneOf(...WIDE_INTEGERS), wideSumReader(HUGEINT, 'HUGEINT'), HUGEINT),
      fromSum(oneOf('FLOAT', 'DOUBLE'), readDoubleSums, DOUBLE),
      fromSum(UHUGEINT_AS_DOUBLE, readDoubleSums, DOUBLE),
    ],
    { inTwoSteps: sumInTwoSteps, fromSumAndCount: (sum) => sum },
  ),
  aggregate(
    'avg mean',
    doc('The arithmetic mean.', 'avg(x)'),
    [
      fromSum(oneOf(...INTEGERS, ...WIDE_INTEGERS, 'DECIMAL', 'FLOAT', 'DOUBLE'), readAverages, DOUBLE),
      fromSum(UHUGEINT_AS_DOUBLE, readAverages, DOUBLE),
      fromSum(DATE_AS_TIMESTAMP, readTimestampAverages),
      fromSum(RESCALED_AS_TIMESTAMP, readTimestampAverages),
      fromSum(MOMENT, readTimestampAverages),
      fromSum(oneOf('INTERVAL'), readIntervalAverages),
    ],
    {
      inTwoSteps: averageInTwoSteps,
      fromSumAndCount: (sum, count) => callExpr('/', DOUBLE, [castTo(sum, DOUBLE), castTo(count, DOUBLE)]),
    },
  ),
  internalAggregate(WIDE_TOTAL, [fromSum(oneOf(...INTEGERS, 'DECIMAL'), readDecimalSums, WIDEST_INTEGER)], {
    inTwoSteps: () => ({ steps: [[WIDE_TOTAL, 'sum']] }),
  }),
  internalAggregate(NARROW_TOTAL, [fromSum(oneOf('DECIMAL'), readNarrowedSums, BIGINT)]),
  aggregate('geomean geometric_mean', doc('The geometric mean.', 'geomean(x)'), [
    {
      ...fromSum({ ...REAL, convert: (arg) => callExpr('ln', DOUBLE, [castTo(arg, DOUBLE)]) }, readAverages),
      finish: (mean) => callExpr('exp', DOUBLE, [mean]),
    },
  ]),
];
