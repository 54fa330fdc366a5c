import { MomentsLayout, StateKind, Statistic } from '../../bindings/generated.js';
import type { Vector } from '../../wasm/vector.js';
import { doc } from '../entry.js';
import type { AggregateFunction, AggregateOverload, StateUse } from './aggregate-function.js';
import { aggregate } from './aggregate-function.js';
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

export function relation(statistic: Statistic, finish?: AggregateOverload['finish']): AggregateOverload[] {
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
];
