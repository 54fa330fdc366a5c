import { Physical } from '../../bindings/generated.js';
import { castTo } from '../../expr/coercion.js';
import { callExpr, type Expr } from '../../expr/expr.js';
import type { AggregateCall } from '../../functions/aggregate/aggregate-call.js';
import { orZero } from '../../functions/aggregate/aggregate-function.js';
import { aggregateNamed } from '../../functions/aggregate/aggregate-functions.js';
import { aggregateCall } from '../../functions/aggregate/bind-call.js';
import { DOUBLE, decimal, isNumeric, MAX_DECIMAL_PRECISION, physicalOf } from '../../types/sql-type.js';

/** Takes an aggregate for the parts of each group, and gives what those come to for the whole group. */
type Combine = (partial: AggregateCall) => Expr;

/** The sum of a part must not overflow where the sum of the whole would not. */
function partialSum(arg: Expr): AggregateCall {
  return aggregateCall(
    'sum',
    [arg.type.name === 'BIGINT' ? castTo(arg, decimal(MAX_DECIMAL_PRECISION, 0)) : arg],
    false,
  );
}

/** How an aggregate's result is made from aggregates of the parts of its group, if it can be. */
export function fromPartials(call: AggregateCall): ((combine: Combine) => Expr) | undefined {
  const { names, combinedBy, countsRows } = aggregateNamed(call.name);
  const [arg] = call.args;
  if (call.distinct || call.order) return undefined;
  if (names[0] === 'sum' || names[0] === 'avg') {
    if (!isNumeric(arg.type) || physicalOf(arg.type) === Physical.I128) return undefined;
    const count = aggregateCall('count', [arg], false);
    if (names[0] === 'sum') return (combine) => castTo(combine(partialSum(arg)), call.type);
    return (combine) =>
      callExpr('/', DOUBLE, [castTo(combine(partialSum(arg)), DOUBLE), castTo(combine(count), DOUBLE)]);
  }
  // The sum of no counts is NULL.
  if (countsRows) return (combine) => orZero(combine(call));
  return combinedBy || names[0] === 'any_value' ? (combine) => combine(call) : undefined;
}
