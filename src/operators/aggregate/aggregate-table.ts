import { call, castTo } from '../../expr/build.js';
import { coalesce } from '../../expr/conditions.js';
import { constantExpr, type Expr } from '../../expr/expr.js';
import {
  BIGINT,
  BOOLEAN,
  DOUBLE,
  decimal,
  isNumeric,
  MAX_DECIMAL_PRECISION,
  type SqlType,
  TIMESTAMP,
  VARCHAR,
} from '../../types/sql-type.js';
import { Blend, PICK_DESCENDING, StateKind, Statistic } from '../../wasm/generated.js';
import { extremes, firstValueOf, sumOf } from './accumulators.js';
import { pickState, REVERSED } from './picks.js';
import {
  extremeReader,
  type Reader,
  readAverages,
  readBigintSums,
  readDecimalSums,
  readDoubleSums,
  readFirstValues,
  readIntervalAverages,
  readTimestampAverages,
} from './readers.js';
import { DISTINCT_ESTIMATE } from './samples.js';
import { ANY, castParameter, type Overload, oneOf, type Parameter } from './signature.js';
import { foldState, statisticState } from './statistics.js';
import { JOINED_STRINGS, quantileState } from './value-lists.js';

const INTEGERS = ['TINYINT', 'SMALLINT', 'INTEGER', 'BIGINT'] as const;
const NUMBER: Parameter = { ...oneOf(...INTEGERS, 'DECIMAL', 'FLOAT', 'DOUBLE'), accepts: isNumeric };
const REAL = castParameter({ ...NUMBER, text: 'DOUBLE' }, DOUBLE);
const TRUTH = castParameter(oneOf('BOOLEAN'), BOOLEAN);
const DAY = castParameter(oneOf('DATE'), TIMESTAMP);
const MOMENT = oneOf('TIME', 'TIMESTAMP', 'TIMESTAMPTZ');
const TEXT = castParameter(ANY, VARCHAR);
const FRACTION: Parameter = { ...NUMBER, text: 'DOUBLE', isOption: true };

function widestDecimal(type: SqlType): SqlType {
  return decimal(MAX_DECIMAL_PRECISION, type.name === 'DECIMAL' ? type.scale : 0);
}

export function orZero(count: Expr): Expr {
  return coalesce([castTo(count, BIGINT), constantExpr(0n, BIGINT)]);
}

function fromSum(parameter: Parameter, read: Reader, returns?: Overload['returns']): Overload {
  return { parameters: [parameter], returns, state: { accumulator: sumOf, read } };
}

function extreme(isMin: boolean): Overload {
  return { parameters: [ANY], state: { accumulator: extremes(isMin), read: extremeReader(isMin) }, repeats: 'ignored' };
}

function pick(parameters: Parameter[], flags: number, keepsNulls: boolean): Overload[] {
  return [{ parameters, state: pickState(flags, keepsNulls), repeats: 'ignored', order: 'morsels', keepsNulls }];
}

function spread(statistic: Statistic): Overload[] {
  return [{ parameters: [REAL], state: statisticState(statistic) }];
}

function relation(statistic: Statistic, finish?: Overload['finish']): Overload[] {
  return [{ parameters: [REAL, REAL], state: statisticState(statistic), finish }];
}

function bitwise(kind: StateKind): Overload[] {
  const finish = (bits: Expr, type: SqlType): Expr => (type.name === 'NULL' ? bits : castTo(bits, type));
  return [{ parameters: [castParameter(oneOf(...INTEGERS), BIGINT)], state: foldState(kind), finish }];
}

function quantile(value: Parameter, blend: Blend, ...fraction: Parameter[]): Overload {
  return { parameters: [value, ...fraction], state: quantileState(blend) };
}

function interpolating(...fraction: Parameter[]): Overload[] {
  return [
    quantile(castParameter(oneOf(...INTEGERS, 'DOUBLE'), DOUBLE), Blend.Round, ...fraction),
    { ...quantile(castParameter(oneOf('FLOAT'), DOUBLE), Blend.Round, ...fraction), finish: castTo },
    quantile(oneOf('DECIMAL'), Blend.Truncate, ...fraction),
    quantile(DAY, Blend.Round, ...fraction),
    quantile(MOMENT, Blend.Round, ...fraction),
  ];
}

const [MIN, MAX] = [extreme(true), extreme(false)];
const JOINING: Overload = { parameters: [TEXT], state: JOINED_STRINGS, order: 'serial' };

/** A key is a name, then its other names. The first overload that accepts the arguments is taken. */
const TABLE: Record<string, readonly Overload[]> = {
  count: [
    { parameters: [], returns: BIGINT },
    { parameters: [ANY], returns: BIGINT },
  ],
  'count_if countif': [fromSum(TRUTH, readBigintSums, BIGINT)],
  approx_count_distinct: [
    { parameters: [ANY], returns: BIGINT, state: DISTINCT_ESTIMATE, repeats: 'sampled', finish: orZero },
  ],
  sum: [
    fromSum(oneOf('BOOLEAN', ...INTEGERS), readBigintSums, BIGINT),
    fromSum(oneOf('DECIMAL'), readDecimalSums, widestDecimal),
    fromSum(oneOf('FLOAT', 'DOUBLE'), readDoubleSums, DOUBLE),
  ],
  'avg mean': [
    fromSum(NUMBER, readAverages, DOUBLE),
    fromSum(DAY, readTimestampAverages),
    fromSum(MOMENT, readTimestampAverages),
    fromSum(oneOf('INTERVAL'), readIntervalAverages),
  ],
  product: [{ parameters: [REAL], state: foldState(StateKind.Product) }],
  'geomean geometric_mean': [
    {
      ...fromSum({ ...REAL, convert: (arg) => call('ln', [castTo(arg, DOUBLE)]) }, readAverages),
      finish: (mean) => call('exp', [mean]),
    },
  ],
  min: [MIN],
  max: [MAX],
  bool_and: [{ ...MIN, parameters: [TRUTH] }],
  bool_or: [{ ...MAX, parameters: [TRUTH] }],
  bit_and: bitwise(StateKind.BitAnd),
  bit_or: bitwise(StateKind.BitOr),
  bit_xor: bitwise(StateKind.BitXor),

  any_value: [
    {
      parameters: [ANY],
      state: { accumulator: firstValueOf, read: readFirstValues },
      repeats: 'ignored',
      order: 'morsels',
    },
  ],
  'first arbitrary': pick([ANY], 0, true),
  last: pick([ANY], REVERSED, true),
  'arg_min argmin min_by': pick([ANY, ANY], 0, false),
  'arg_max argmax max_by': pick([ANY, ANY], PICK_DESCENDING, false),
  arg_min_null: pick([ANY, ANY], 0, true),
  arg_max_null: pick([ANY, ANY], PICK_DESCENDING, true),
  mode: [{ parameters: [ANY], state: pickState(PICK_DESCENDING, false), repeats: 'tallied', order: 'serial' }],
  'string_agg group_concat listagg': [
    JOINING,
    { ...JOINING, parameters: [TEXT, { ...oneOf('VARCHAR'), isOption: true }] },
  ],

  median: [...interpolating(), quantile(oneOf('INTERVAL'), Blend.Round), quantile(ANY, Blend.None)],
  'quantile_cont percentile_cont': interpolating(FRACTION),
  'quantile_disc quantile percentile_disc': [quantile(ANY, Blend.None, FRACTION)],

  'var_samp variance': spread(Statistic.SampleVariance),
  var_pop: spread(Statistic.Variance),
  'stddev_samp stddev': spread(Statistic.SampleDeviation),
  stddev_pop: spread(Statistic.Deviation),
  covar_samp: relation(Statistic.SampleCovariance),
  covar_pop: relation(Statistic.Covariance),
  corr: relation(Statistic.Correlation),
  regr_count: relation(Statistic.PairCount, orZero),
  regr_avgx: relation(Statistic.MeanX),
  regr_avgy: relation(Statistic.MeanY),
  regr_sxx: relation(Statistic.SquaresX),
  regr_syy: relation(Statistic.SquaresY),
  regr_sxy: relation(Statistic.Products),
  regr_slope: relation(Statistic.Slope),
  regr_intercept: relation(Statistic.Intercept),
  regr_r2: relation(Statistic.Determination),
};

/** Every aggregate. The names of one function share their array of overloads. */
export const AGGREGATES: ReadonlyMap<string, readonly Overload[]> = new Map(
  Object.entries(TABLE).flatMap(([names, overloads]) => names.split(' ').map((name) => [name, overloads] as const)),
);
