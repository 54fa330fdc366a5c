// Aggregates that are other aggregates with a little arithmetic.

import { castTo } from '../../expr/coercion.js';
import { caseWhen, isNull, not } from '../../expr/conditions.js';
import { asDecimal } from '../../expr/exact-type.js';
import { constantExpr } from '../../expr/expr.js';
import { listOf } from '../../types/nested-type.js';
import { BIGINT, DOUBLE, INTEGER, isInteger, isList, isNullType, isNumeric } from '../../types/sql-type.js';
import { doc } from '../entry.js';
import { call } from '../scalar/call.js';
import {
  type AggregateFunction,
  type AggregateOverload,
  type AggregateParameter,
  aggregate,
} from './aggregate-function.js';
import { COUNT } from './best.js';
import { INTEGERS, NUMBER, oneOf } from './parameters.js';

type Expand = NonNullable<AggregateOverload['expand']>;

const FRACTIONS: AggregateParameter = {
  text: 'DOUBLE | DOUBLE[]',
  accepts: (type) => isNumeric(isList(type) ? type.element : type),
  isOption: true,
};
const POINT: AggregateParameter = {
  text: `${NUMBER.text} | DATE | TIME | TIMESTAMP | TIMESTAMPTZ`,
  accepts: (type) => isNumeric(type) || oneOf('DATE', 'TIME', 'TIMESTAMP', 'TIMESTAMPTZ').accepts(type),
};

const interpolated: Expand = ([value, fractions], modifiers, aggregateOf) => {
  const quantile = aggregateOf('quantile_cont', [value, fractions], modifiers);
  if (isNullType(value.type)) return quantile;
  return castTo(quantile, isList(quantile.type) ? listOf(value.type) : value.type);
};

const discrete: Expand = ([value, fractions], modifiers, aggregateOf) =>
  aggregateOf('quantile_disc', [value, fractions], modifiers);

const weightedMean: Expand = ([value, weight], modifiers, aggregateOf) => {
  // A product of integers could overflow.
  const factor = isInteger(value.type) ? castTo(value, DOUBLE) : value;
  const counted = caseWhen([{ when: not(isNull(value)), result: weight }]);
  return call(
    '/',
    [call('*', [factor, weight]), counted].map((term) => aggregateOf('sum', [term], modifiers)),
  );
};

const decimalMean: Expand = ([given], modifiers, aggregateOf) => {
  const type = asDecimal(given.type);
  const [sum, count] = ['sum', 'count'].map((name) => aggregateOf(name, [castTo(given, type)], modifiers));
  return castTo(call('decimal_division', [sum, count, constantExpr(type.scale, INTEGER)]), type);
};

export const RARE_AGGREGATES: readonly AggregateFunction[] = [
  aggregate('count_star', doc('`count(*)` under the name that its column gets.', 'count_star()'), [
    {
      parameters: [],
      returns: BIGINT,
      expand: (args, modifiers, aggregateOf) => aggregateOf('count', args, modifiers),
    },
  ]),
  aggregate('weighted_avg wavg', doc('The mean of the first argument, weighted by the second.', 'weighted_avg(y, x)'), [
    { parameters: [NUMBER, NUMBER], expand: weightedMean },
  ]),
  aggregate(
    'decimal_average',
    doc('The mean in the same DECIMAL type, with halves to the even digit.', 'decimal_average(y)'),
    [{ parameters: [oneOf('DECIMAL', ...INTEGERS)], expand: decimalMean }],
  ),
  aggregate(
    'approx_quantile',
    doc('`quantile_cont`, rounded to the type of the values. It is exact.', 'approx_quantile(x, 0.5)'),
    [{ parameters: [POINT, FRACTIONS], expand: interpolated }],
  ),
  aggregate(
    'reservoir_quantile',
    doc('`quantile_disc`. It is exact, and ignores the size of a sample.', 'reservoir_quantile(x, 0.5)'),
    [
      { parameters: [NUMBER, FRACTIONS], expand: discrete },
      { parameters: [NUMBER, { ...FRACTIONS, isOption: false }, COUNT], expand: discrete },
    ],
  ),
];
