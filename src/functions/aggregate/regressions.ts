import { Statistic } from '../../bindings/generated.js';
import { doc } from '../entry.js';
import { type AggregateFunction, aggregate, orZero } from './aggregate-function.js';
import { relation } from './statistics.js';

export const REGRESSIONS: readonly AggregateFunction[] = [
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
