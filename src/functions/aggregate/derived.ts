// Statistics that follow from other aggregates. Those that need two passes make them over a list of the values.

import { castTo } from '../../expr/coercion.js';
import { caseWhen, coalesce, compare, conjunction } from '../../expr/conditions.js';
import { constantExpr, type Expr } from '../../expr/expr.js';
import {
  DATE,
  DOUBLE,
  isInstant,
  isInteger,
  isNullType,
  isNumeric,
  isTimeOfDay,
  TIMESTAMP,
} from '../../types/sql-type.js';
import { type Doc, doc } from '../entry.js';
import { call } from '../scalar/call.js';
import { atUtc } from '../scalar/dates/zones.js';
import { eachElement, once } from '../scalar/nested/compose.js';
import { aggregatedList } from '../scalar/nested/list-aggregate.js';
import { type AggregateFunction, type AggregateParameter, aggregate } from './aggregate-function.js';
import { ANY, MOMENT, NUMBER, oneOf, REAL, RESCALED } from './parameters.js';

type Operand = Expr | number;

function real(operand: Operand): Expr {
  return typeof operand === 'number' ? constantExpr(operand, DOUBLE) : castTo(operand, DOUBLE);
}

function compute(name: string, ...operands: Operand[]): Expr {
  return call(name, operands.map(real));
}

/** `of` gives another aggregate of the same rows. */
function derived(
  name: string,
  doc: Doc,
  parameters: readonly AggregateParameter[],
  build: (value: Expr, of: (name: string, value: Expr) => Expr) => Expr,
): AggregateFunction {
  return aggregate(
    name,
    doc,
    parameters.map((parameter) => ({
      parameters: [parameter],
      expand: ([value], { distinct, filter }, aggregateOf) =>
        build(value, (other, arg) => aggregateOf(other, [arg], { distinct, filter })),
    })),
  );
}

function entropyOf(histogram: Expr): Expr {
  return once([call('map_values', [histogram])], (counts) =>
    once([aggregatedList(counts, 'sum')], (total) => {
      const terms = eachElement(counts, (count) =>
        compute('*', compute('/', count, total), compute('log2', compute('/', total, count))),
      );
      return coalesce([aggregatedList(terms, 'sum'), real(0)]);
    }),
  );
}

/** The value in a type that has midpoints and differences. */
function pointOf(value: Expr): Expr {
  const { type } = value;
  if (isInteger(type) || isNullType(type)) return real(value);
  if (isTimeOfDay(type)) return call('+', [constantExpr(0, DATE), value]);
  if (isInstant(type)) return atUtc(value);
  return isNumeric(type) ? value : castTo(value, TIMESTAMP);
}

function medianDeviationOf(value: Expr, of: (name: string, value: Expr) => Expr): Expr {
  const point = pointOf(value);
  const deviation = once([of('list in any order', point)], (list) =>
    once([aggregatedList(list, 'median')], (middle) => {
      const distances = eachElement(list, (element) =>
        call('greatest', [call('-', [element, middle]), call('-', [middle, element])]),
      );
      return aggregatedList(distances, 'median');
    }),
  );
  return isNumeric(point.type) ? castTo(deviation, point.type) : deviation;
}

/** `finish` takes the number of values, and their fourth moment over the square of the second. */
function kurtosis(
  name: string,
  doc: Doc,
  fewest: number,
  finish: (size: Expr, ratio: Expr) => Expr,
): AggregateFunction {
  return derived(name, doc, [REAL], (given, of) => {
    const parts = ['list in any order', 'count', 'avg', 'var_pop'].map((part) => of(part, real(given)));
    return once(parts, (list, size, mean, variance) => {
      const powers = eachElement(list, (element) => compute('pow', compute('-', element, mean), 4));
      const ratio = compute('/', aggregatedList(powers, 'avg'), compute('*', variance, variance));
      const when = conjunction('and', [compare('>=', size, real(fewest)), compare('>', variance, real(0))]);
      return caseWhen([{ when, result: finish(size, ratio) }]);
    });
  });
}

function correctedKurtosis(size: Expr, ratio: Expr): Expr {
  const less = (amount: number): Expr => compute('-', size, amount);
  const excess = compute('-', compute('*', less(-1), ratio), compute('*', 3, less(1)));
  return compute('/', compute('*', less(1), excess), compute('*', less(2), less(3)));
}

export const DERIVED_STATISTICS: readonly AggregateFunction[] = [
  derived('entropy', doc('The entropy of the values, in bits. 0 without rows.', 'entropy(s)'), [ANY], (value, of) =>
    entropyOf(of('histogram', value)),
  ),
  derived('sem', doc('The standard error of the mean.', 'sem(x)'), [REAL], (value, of) =>
    compute('/', of('stddev_pop', real(value)), compute('sqrt', of('count', real(value)))),
  ),
  derived(
    'mad',
    doc('The median distance from the median.', 'mad(x)'),
    [NUMBER, oneOf('DATE'), MOMENT, RESCALED],
    medianDeviationOf,
  ),
  kurtosis(
    'kurtosis',
    doc('The excess kurtosis of a sample. NULL for fewer than four values, or if they do not vary.', 'kurtosis(x)'),
    4,
    correctedKurtosis,
  ),
  kurtosis('kurtosis_pop', doc('The excess kurtosis of a population.', 'kurtosis_pop(x)'), 2, (_, ratio) =>
    compute('-', ratio, 3),
  ),
];
