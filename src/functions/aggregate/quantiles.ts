import { Blend, QuantileSearchLayout } from '../../bindings/generated.js';
import { castTo } from '../../expr/coercion.js';
import { needsKey, unkeyed } from '../../expr/ordering.js';
import { MorselError } from '../../types/errors.js';
import { listOf } from '../../types/nested-type.js';
import {
  DOUBLE,
  isDecimal,
  isList,
  isNullType,
  isNumeric,
  physicalOf,
  type SqlType,
  widthOf,
} from '../../types/sql-type.js';
import type { Steps } from '../../types/steps.js';
import type { Value } from '../../types/value.js';
import { listsOfRows, packLists } from '../../wasm/lists.js';
import { FlatVector } from '../../wasm/vector.js';
import { doc } from '../entry.js';
import type { AggregateCall } from './aggregate-call.js';
import type { AggregateFunction, AggregateOverload, AggregateParameter, StateUse } from './aggregate-function.js';
import { aggregate } from './aggregate-function.js';
import {
  castParameter,
  DATE_AS_TIMESTAMP,
  INTEGERS,
  KEYED,
  MOMENT,
  NUMBER,
  oneOf,
  RESCALED,
  RESCALED_AS_TIMESTAMP,
  WIDE_INTEGERS,
} from './parameters.js';
import type { Reading } from './state.js';
import { BYTES_PER_STEP, VALUE_LIST, withElements } from './value-lists.js';

const FRACTION: AggregateParameter = { ...NUMBER, text: 'DOUBLE', isOption: true };
const FRACTIONS: AggregateParameter = {
  text: 'DOUBLE[]',
  accepts: (type) => isList(type) && (isNumeric(type.element) || isNullType(type.element)),
  isOption: true,
};

export interface Fraction {
  readonly numerator: number;
  readonly unit: number;
  readonly isDescending: boolean;
}

/** A double that is written with few digits, such as the parameter 0.9, stands for just that decimal. */
function asRatio(fraction: number): [numerator: number, unit: number] {
  const unit = 1e6;
  const numerator = Math.round(fraction * unit);
  return numerator / unit === fraction ? [numerator, unit] : [fraction, 1];
}

/** A DECIMAL fraction stays exact, so that 0.55 of 100 values is the 55th. A negative one counts from the top. */
function fractionOf(call: AggregateCall, option: Value | undefined, type: SqlType | undefined, blend: Blend): Fraction {
  const given = option === null ? Number.NaN : Number(option ?? 0.5);
  const [numerator, unit] =
    type && isDecimal(type)
      ? [given, Number(10n ** BigInt(type.scale))]
      : blend === Blend.Truncate
        ? asRatio(given)
        : [given, 1];
  const least = call.direction ? 0 : -1;
  if (!(numerator >= least * unit && numerator <= unit)) {
    const shown = option === null ? 'NULL' : numerator / unit;
    throw new MorselError('BINDER', `The fraction of ${call.name} must be from ${least} to 1, and is ${shown}`);
  }
  return { numerator: Math.abs(numerator), unit, isDescending: call.direction?.descending ?? numerator < 0 };
}

/**
 * The quantiles of `count` groups or frames. `find` gives them for one fraction. If the call has no fraction, it is the
 * median.
 */
export function* quantilesOf(
  { call, option, count, scratch }: Pick<Reading, 'call' | 'option' | 'count' | 'scratch'>,
  blend: Blend,
  find: (fraction: Fraction) => Steps<FlatVector>,
): Steps<FlatVector> {
  const type = call.option?.type;
  if (!type || !isList(type) || option === null) return yield* find(fractionOf(call, option, type, blend));
  const found: FlatVector[] = [];
  for (const value of option as readonly Value[]) found.push(yield* find(fractionOf(call, value, type.element, blend)));
  const { validity } = found[0] ?? (yield* find(fractionOf(call, undefined, undefined, blend)));
  return packLists(call.type, listsOfRows(call.args[0].type, found, count, scratch), validity, scratch);
}

function quantileState(blend: Blend): StateUse {
  function read(reading: Reading): Steps {
    const { kernels, scratch, call, argument, count, counts, validity, out } = reading;
    return withElements(reading, function* (elements) {
      const source = [physicalOf(argument), elements, counts, count] as const;
      const { data } = yield* quantilesOf(reading, blend, function* ({ numerator, unit, isDescending }) {
        const search = scratch.allocateZeroed(QuantileSearchLayout.byteLength);
        const found = scratch.allocate(count * widthOf(argument));
        while (!kernels.findQuantiles(search, ...source, numerator, unit, isDescending, blend, found, BYTES_PER_STEP))
          yield;
        return new FlatVector(argument, found, validity);
      });
      kernels.copyBytes(out, data, count * widthOf(call.type));
    });
  }
  return { accumulator: () => VALUE_LIST, read, blend };
}

function quantile(value: AggregateParameter, blend: Blend, ...fraction: AggregateParameter[]): AggregateOverload {
  return { parameters: [value, ...fraction], state: quantileState(blend), finish: unkeyed };
}

/** Adds for each overload one that takes a list of fractions, and gives a list. */
function withLists(overloads: readonly AggregateOverload[]): AggregateOverload[] {
  const ofLists = overloads.map(
    ({ parameters: [value], state, finish }): AggregateOverload => ({
      parameters: [value, FRACTIONS],
      returns: listOf,
      state,
      finish: (list, type) => (finish === unkeyed && !needsKey(type) ? list : (finish?.(list, listOf(type)) ?? list)),
    }),
  );
  return [...overloads, ...ofLists];
}

function interpolating(...fraction: AggregateParameter[]): AggregateOverload[] {
  return [
    quantile(
      castParameter(oneOf(...INTEGERS, ...WIDE_INTEGERS, 'UHUGEINT', 'DOUBLE'), DOUBLE),
      Blend.Round,
      ...fraction,
    ),
    { ...quantile(castParameter(oneOf('FLOAT'), DOUBLE), Blend.Round, ...fraction), finish: castTo },
    quantile(oneOf('DECIMAL'), Blend.Truncate, ...fraction),
    quantile(DATE_AS_TIMESTAMP, Blend.Round, ...fraction),
    quantile(MOMENT, Blend.Round, ...fraction),
    // As in DuckDB, only the median of timestamps in another unit keeps that unit.
    quantile(fraction.length > 0 ? RESCALED_AS_TIMESTAMP : RESCALED, Blend.Round, ...fraction),
  ];
}

export const QUANTILES: readonly AggregateFunction[] = [
  aggregate('median', doc('`quantile_cont` at 0.5, or for types without midpoints, `quantile_disc`.', 'median(x)'), [
    ...interpolating(),
    quantile(oneOf('INTERVAL'), Blend.Round),
    quantile(KEYED, Blend.None),
  ]),
  aggregate(
    'quantile_cont',
    doc(
      'The point at a constant fraction of the sorted values, interpolated. A negative fraction counts from the top, and a list of fractions gives a list.',
      'quantile_cont(x, 0.75)',
    ),
    withLists(interpolating(FRACTION)),
  ),
  aggregate(
    'percentile_cont',
    doc('`quantile_cont`, with the values given by `WITHIN GROUP`.', 'percentile_cont(0.75) WITHIN GROUP (ORDER BY x)'),
    withLists(interpolating(FRACTION)),
    { withinGroup: 'required' },
  ),
  aggregate(
    'quantile_disc quantile',
    doc('The least value that has at least the fraction of all at or below it.', 'quantile_disc(x, [0.25, 0.75])'),
    withLists([quantile(KEYED, Blend.None, FRACTION)]),
  ),
  aggregate(
    'percentile_disc',
    doc(
      '`quantile_disc`, with the values given by `WITHIN GROUP`.',
      'percentile_disc(0.25) WITHIN GROUP (ORDER BY x DESC)',
    ),
    withLists([quantile(KEYED, Blend.None, FRACTION)]),
    { withinGroup: 'required' },
  ),
];
