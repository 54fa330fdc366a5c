import { ExactSumLayout, IntervalSumLayout, Physical, StateKind } from '../../bindings/generated.js';
import { castTo } from '../../expr/coercion.js';
import { callExpr } from '../../expr/expr.js';
import { MorselError } from '../../types/errors.js';
import type { SqlType } from '../../types/sql-type.js';
import { BIGINT, DOUBLE, decimal, isDecimal, MAX_DECIMAL_PRECISION, physicalOf } from '../../types/sql-type.js';
import type { Vector } from '../../wasm/vector.js';
import { doc } from '../entry.js';
import type { AggregateFunction, AggregateOverload, AggregateParameter } from './aggregate-function.js';
import { aggregate } from './aggregate-function.js';
import { ANY, DATE_AS_TIMESTAMP, INTEGERS, MOMENT, NUMBER, oneOf, REAL, TRUTH_VALUE } from './parameters.js';
import type { Accumulator, Reader, Reading, Update } from './state.js';

export const NULL_COUNT: Accumulator = {
  kind: StateKind.Count,
  bytes: 8,
  update({ heap, groups, offset, count }: Update, values: Vector): void {
    const { validity } = values.flat();
    if (validity) heap.kernels.countByValidity(groups, offset, validity, false, count);
  },
};

export const VALUE_COUNT: Accumulator = {
  kind: StateKind.Count,
  bytes: 8,
  update({ heap, groups, offset, count }: Update, values: Vector): void {
    const { validity } = values.flat();
    if (validity) heap.kernels.countByValidity(groups, offset, validity, true, count);
    else heap.kernels.countRows(groups, offset, count);
  },
};

function addValues({ heap, groups, offset, count }: Update, values: Vector): void {
  const { type, data, validity } = values.flat();
  heap.kernels.sumValues(groups, offset, physicalOf(type), data, validity, count);
}

const SUM: Accumulator = { kind: StateKind.Sum, bytes: ExactSumLayout.high, update: addValues };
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
  if (kernels.readBigintSums(states, stride, count, out) < 0) return;
  throw new MorselError('CONVERSION', 'Overflow in sum: the total does not fit a BIGINT. Sum a DECIMAL(38,0) instead');
}

function readDecimalSums({ kernels, argument, states, stride, count, out }: Reading): undefined {
  if (kernels.readDecimalSums(physicalOf(argument), states, stride, count, out) < 0) return;
  throw new MorselError('CONVERSION', 'Overflow in sum: the total does not fit a DECIMAL of 38 digits');
}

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

export const SUMS: readonly AggregateFunction[] = [
  aggregate(
    'count',
    doc('The rows, or with an argument, the values that are not NULL.', 'count(*)'),
    [
      { parameters: [], returns: BIGINT },
      { parameters: [ANY], returns: BIGINT },
    ],
    { combinedBy: 'sum', countsRows: true },
  ),
  aggregate(
    'count_if countif',
    doc('The rows where the argument is true.', 'count_if(x > 1)'),
    [fromSum(TRUTH_VALUE, readBigintSums, BIGINT)],
    { combinedBy: 'sum' },
  ),
  aggregate(
    'sum',
    doc('The total. It is exact for integers and decimals.', 'sum(x)'),
    [
      fromSum(oneOf('BOOLEAN', ...INTEGERS), readBigintSums, BIGINT),
      fromSum(oneOf('DECIMAL'), readDecimalSums, widestDecimal),
      fromSum(oneOf('FLOAT', 'DOUBLE'), readDoubleSums, DOUBLE),
    ],
    { combinedBy: 'sum' },
  ),
  aggregate('avg mean', doc('The arithmetic mean.', 'avg(x)'), [
    fromSum(NUMBER, readAverages, DOUBLE),
    fromSum(DATE_AS_TIMESTAMP, readTimestampAverages),
    fromSum(MOMENT, readTimestampAverages),
    fromSum(oneOf('INTERVAL'), readIntervalAverages),
  ]),
  aggregate('geomean geometric_mean', doc('The geometric mean.', 'geomean(x)'), [
    {
      ...fromSum({ ...REAL, convert: (arg) => callExpr('ln', DOUBLE, [castTo(arg, DOUBLE)]) }, readAverages),
      finish: (mean) => callExpr('exp', DOUBLE, [mean]),
    },
  ]),
];
