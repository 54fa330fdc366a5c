import { MomentsLayout, StateKind, Statistic } from '../../bindings/generated.js';
import type { Vector } from '../../wasm/vector.js';
import { doc } from '../entry.js';
import type { AggregateFunction, AggregateOverload, StateUse } from './aggregate-function.js';
import { aggregate, orZero } from './aggregate-function.js';
import { REAL } from './parameters.js';
import type { Accumulator, Reading, Update } from './state.js';
import { commonValidity } from './state.js';

/** As in SQL, the dependent variable comes first. */
function addMoments(update: Update, first: Vector, second?: Vector): void {
  const { heap, groups, offset, count } = update;
  const xs = second ?? first;
  const validity = commonValidity(update, first, xs);
  heap.kernels.addMoments(groups, offset, xs.flat().data, second ? first.flat().data : 0, validity, count);
}

const MOMENTS: Accumulator = { kind: StateKind.Moments, bytes: MomentsLayout.sumX, countOffset: 0, update: addMoments };
const PAIR_MOMENTS: Accumulator = { ...MOMENTS, kind: StateKind.PairMoments, bytes: MomentsLayout.byteLength };

/** All the statistics of the same one or two DOUBLEs share a state. */
function statisticState(statistic: Statistic): StateUse {
  return {
    accumulator: (_, { args }) => (args.length > 1 ? PAIR_MOMENTS : MOMENTS),
    read({ kernels, states, stride, count, out, validity }: Reading): undefined {
      kernels.readStatistics(statistic, states, stride, count, out, validity);
    },
  };
}

function spread(statistic: Statistic): AggregateOverload[] {
  return [{ parameters: [REAL], state: statisticState(statistic) }];
}

function relation(statistic: Statistic, finish?: AggregateOverload['finish']): AggregateOverload[] {
  return [{ parameters: [REAL, REAL], state: statisticState(statistic), finish }];
}

export const STATISTICS: readonly AggregateFunction[] = [
  aggregate(
    'var_samp variance',
    doc('The sample variance. NULL for one value.', 'var_samp(x)'),
    spread(Statistic.SampleVariance),
  ),
  aggregate('var_pop', doc('The population variance.', 'var_pop(x)'), spread(Statistic.Variance)),
  aggregate(
    'stddev_samp stddev',
    doc('The sample standard deviation. NULL for one value.', 'stddev_samp(x)'),
    spread(Statistic.SampleDeviation),
  ),
  aggregate('stddev_pop', doc('The population standard deviation.', 'stddev_pop(x)'), spread(Statistic.Deviation)),
  aggregate(
    'skewness',
    doc('The sample skewness. NULL for fewer than three values, or if they do not vary.', 'skewness(x)'),
    spread(Statistic.Skewness),
  ),
  aggregate(
    'covar_samp',
    doc('The sample covariance. NULL for one pair.', 'covar_samp(y, x)'),
    relation(Statistic.SampleCovariance),
  ),
  aggregate('covar_pop', doc('The population covariance.', 'covar_pop(y, x)'), relation(Statistic.Covariance)),
  aggregate(
    'corr',
    doc("Pearson's correlation. NaN if either does not vary.", 'corr(y, x)'),
    relation(Statistic.Correlation),
  ),
  aggregate(
    'regr_count',
    doc('The pairs (y, x) in which neither is NULL.', 'regr_count(y, x)'),
    relation(Statistic.PairCount, orZero),
  ),
  aggregate('regr_avgx', doc('The mean of x in those pairs.', 'regr_avgx(y, x)'), relation(Statistic.MeanX)),
  aggregate('regr_avgy', doc('The mean of y in those pairs.', 'regr_avgy(y, x)'), relation(Statistic.MeanY)),
  aggregate(
    'regr_sxx',
    doc('The sum of the squares of x less its mean.', 'regr_sxx(y, x)'),
    relation(Statistic.SquaresX),
  ),
  aggregate(
    'regr_syy',
    doc('The sum of the squares of y less its mean.', 'regr_syy(y, x)'),
    relation(Statistic.SquaresY),
  ),
  aggregate(
    'regr_sxy',
    doc('The sum of the products of x and y, each less its mean.', 'regr_sxy(y, x)'),
    relation(Statistic.Products),
  ),
  aggregate(
    'regr_slope',
    doc('The slope of the least-squares line. NaN if x does not vary.', 'regr_slope(y, x)'),
    relation(Statistic.Slope),
  ),
  aggregate(
    'regr_intercept',
    doc('Where that line meets x = 0. NULL if x does not vary.', 'regr_intercept(y, x)'),
    relation(Statistic.Intercept),
  ),
  aggregate(
    'regr_r2',
    doc('The share of the variance of y that the line explains. NULL if x does not vary.', 'regr_r2(y, x)'),
    relation(Statistic.Determination),
  ),
];
