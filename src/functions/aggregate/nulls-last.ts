// `arg_min` and `arg_max` that leave no row out. A struct around a value or a key is never NULL.

import { isNull, not } from '../../expr/conditions.js';
import { fieldExpr, tupleExpr } from '../../expr/nested.js';
import { type Doc, doc } from '../entry.js';
import { eachElement } from '../scalar/nested/compose.js';
import { type AggregateFunction, type AggregateOverload, aggregate } from './aggregate-function.js';
import { COUNT } from './best.js';
import { ANY } from './parameters.js';

function withNullsLast(name: 'arg_min' | 'arg_max', doc: Doc): AggregateFunction {
  const expand: AggregateOverload['expand'] = ([value, key, ...count], modifiers, aggregateOf) => {
    const rank = tupleExpr([name === 'arg_min' ? isNull(key) : not(isNull(key)), key]);
    const found = aggregateOf(name, [tupleExpr([value]), rank, ...count], modifiers);
    return count.length > 0 ? eachElement(found, (element) => fieldExpr(element, 0)) : fieldExpr(found, 0);
  };
  return aggregate(`${name}_nulls_last`, doc, [
    { parameters: [ANY, ANY], expand },
    { parameters: [ANY, ANY, COUNT], expand },
  ]);
}

export const NULLS_LAST: readonly AggregateFunction[] = [
  withNullsLast(
    'arg_min',
    doc('`arg_min`, but NULLs count, and come last in the second.', 'arg_min_nulls_last(x, nullif(y, 2.5), 3)'),
  ),
  withNullsLast(
    'arg_max',
    doc('`arg_max`, but NULLs count, and come last in the second.', 'arg_max_nulls_last(x, nullif(y, 9.5))'),
  ),
];
