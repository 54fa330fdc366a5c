import { ExtremeStringLayout, Physical, StateKind } from '../../bindings/generated.js';
import { unkeyed } from '../../expr/ordering.js';
import type { SqlType } from '../../types/sql-type.js';
import { physicalOf, widthOf } from '../../types/sql-type.js';
import type { Vector } from '../../wasm/vector.js';
import { doc } from '../entry.js';
import type { AggregateFunction, AggregateOverload } from './aggregate-function.js';
import { aggregate, repeating } from './aggregate-function.js';
import { withCount } from './best.js';
import { ANY, KEYED, TRUTH_VALUE } from './parameters.js';
import type { Accumulator, Reader, Update } from './state.js';

function extremeReader(isMin: boolean): Reader {
  return ({ kernels, argument, states, stride, count, out }) => {
    if (physicalOf(argument) === Physical.String) kernels.copyFields(16, states, stride, count, out, 16);
    else kernels.readRanks(physicalOf(argument), states, stride, count, isMin, out);
  };
}

/** Gives the accumulator of min, or of max, for each type. */
function extremes(isMin: boolean): (type: SqlType) => Accumulator {
  function rank({ heap, groups, offset, count }: Update, values: Vector): void {
    const { type, data, validity } = values.flat();
    heap.kernels.rankValues(groups, offset, physicalOf(type), data, validity, count, isMin);
  }
  const narrow: Accumulator = { kind: StateKind.Rank, bytes: 8, update: rank };
  // Only a BIGINT can have the rank 0, so other types need no count of their NULLs.
  const neverZero: Accumulator = { ...narrow, countOffset: 0 };
  const wide: Accumulator = { kind: StateKind.WideRank, bytes: 16, update: rank };
  const string: Accumulator = {
    kind: isMin ? StateKind.MinString : StateKind.MaxString,
    bytes: ExtremeStringLayout.byteLength,
    countOffset: ExtremeStringLayout.hasValue,
    skipsRepeats: true,
    update({ heap, owner, groups, offset, count }: Update, values: Vector): void {
      const { data, validity } = values.flat();
      const bytes = heap.kernels.findExtremeStrings(groups, offset, data, validity, count, isMin);
      if (bytes >= 0) heap.kernels.keepExtremeStrings(groups, offset, count, bytes && heap.allocate(owner, bytes));
    },
  };
  return (type) => {
    if (physicalOf(type) === Physical.String) return string;
    if (widthOf(type) === 16) return wide;
    return physicalOf(type) === Physical.I64 ? narrow : neverZero;
  };
}

function extreme(isMin: boolean): AggregateOverload {
  return {
    parameters: [KEYED],
    finish: unkeyed,
    state: { accumulator: extremes(isMin), read: extremeReader(isMin) },
    repeats: 'ignored',
  };
}

const [MIN, MAX] = [extreme(true), extreme(false)];

export const EXTREMES: readonly AggregateFunction[] = [
  aggregate(
    'min',
    doc('The least value. With a count, a list of that many.', 'min(s)'),
    [MIN, withCount([ANY], false)],
    {
      ...repeating('min'),
      extreme: 'min',
    },
  ),
  aggregate(
    'max',
    doc('The greatest value, or a list of that many. NaN is greater than any number.', 'max(y, 2)'),
    [MAX, withCount([ANY], true)],
    {
      ...repeating('max'),
      extreme: 'max',
    },
  ),
  aggregate('bool_and', doc('Whether all are true.', 'bool_and(x > 1)'), [{ ...MIN, parameters: [TRUTH_VALUE] }], {
    ...repeating('bool_and'),
    extreme: 'min',
  }),
  aggregate('bool_or', doc('Whether any is true.', 'bool_or(x > 1)'), [{ ...MAX, parameters: [TRUTH_VALUE] }], {
    ...repeating('bool_or'),
    extreme: 'max',
  }),
];
