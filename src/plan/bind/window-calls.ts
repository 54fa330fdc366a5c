import { castTo, unify } from '../../expr/coercion.js';
import { constantExpr, type Expr } from '../../expr/expr.js';
import { sortKey } from '../../expr/ordering.js';
import { aggregateExpr } from '../../functions/aggregate/bind-call.js';
import { call } from '../../functions/scalar/call.js';
import { windowCall } from '../../functions/window/bind-call.js';
import type { FrameOffset, WindowCall } from '../../functions/window/window-call.js';
import { directionOf } from '../../pipeline/settings.js';
import type { Call, Expression } from '../../sql/ast.js';
import type { Frame, FrameBound } from '../../sql/frame.js';
import { MorselError } from '../../types/errors.js';
import { BIGINT, DATE, HUGEINT, isInteger, isTimeOfDay, isUhugeint, widensTo } from '../../types/sql-type.js';
import type { PlanContext } from '../plan-context.js';
import type { WindowOrdering } from '../window-node.js';
import { bindAggregateParts } from './bind-aggregate.js';

export const WHOLE_PARTITION: Frame<never> = { unit: 'ROWS', start: { side: 'preceding' }, end: { side: 'following' } };
export const DEFAULT_FRAME: Frame<never> = { unit: 'RANGE', start: { side: 'preceding' }, end: { side: 'current' } };

/** The part before `OVER`. `add` gives the column in which a call's results will be. */
export function bindWindowCall(
  context: PlanContext,
  node: Call,
  bind: (expression: Expression) => Expr,
  isOverFrames: boolean,
  add: (call: Omit<WindowCall, 'frame'>) => Expr,
): Expr {
  const { name, distinct, star, ignoresNulls, filter, orderBy, at } = node;
  const { functions } = context.request;
  const aggregate = functions.find('aggregate', name);
  // `first` and `last` are of both kinds, and only the aggregates take FILTER and DISTINCT. They also need no sort for an ORDER BY.
  const suitsAggregate = filter || distinct || (orderBy && !isOverFrames && ignoresNulls === undefined);
  const own = aggregate && suitsAggregate ? undefined : functions.find('window', name);
  if (!own && !aggregate) {
    const problem = `"${name}" is neither a window function nor an aggregate`;
    throw context.locate(functions.unknown(name, problem, 'window', 'aggregate'), at);
  }
  const takesValue = own !== undefined && !own.overloads[0].type;
  const refused =
    (star && !aggregate?.countsRows && '*') ||
    (own && ((distinct && 'DISTINCT') || (filter && 'FILTER') || (orderBy && !own.ownOrder && 'ORDER BY'))) ||
    (!takesValue && ignoresNulls !== undefined && 'IGNORE NULLS or RESPECT NULLS');
  if (refused) throw context.error('BINDER', `${name} does not take ${refused}`, at);
  if (!own) {
    const parts = bindAggregateParts(context, node, bind);
    return aggregateExpr(name, parts.args, parts, (call) => add({ name, type: call.type, args: [], aggregate: call }));
  }
  const order = orderBy?.map((key) => ({
    expr: sortKey(bind(key.expression)),
    ...directionOf(context.request.settings, key),
  }));
  return add({ ...windowCall(own.names[0], node.args.map(bind)), ignoresNulls, order });
}

export function bindFrame(
  { unit, start, end, exclude }: Frame<Expression>,
  orderBy: readonly WindowOrdering[],
  bind: (expression: Expression) => Expr,
): Frame<FrameOffset> {
  const bindBound = ({ side, offset }: FrameBound<Expression>): FrameBound<FrameOffset> => {
    if (!offset) return { side };
    if (unit !== 'RANGE') return { side, offset: { value: castTo(bind(offset), BIGINT) } };
    if (orderBy.length !== 1)
      throw new MorselError('BINDER', 'A RANGE frame with an offset needs exactly one ORDER BY expression');
    const [{ expr: given, descending }] = orderBy;
    // Arithmetic on a TIME goes round the clock, and a frame must not, so the times are put on one day.
    const expr = isTimeOfDay(given.type) ? call('+', [constantExpr(0, DATE), given]) : given;
    // Widened, so that a bound may lie beyond the key's type.
    const wide =
      isInteger(expr.type) && !isUhugeint(expr.type)
        ? castTo(expr, widensTo(expr.type, 'BIGINT') ? BIGINT : HUGEINT)
        : expr;
    const [key, value] = unify(
      [expr, call((side === 'preceding') === descending ? '+' : '-', [wide, bind(offset)])],
      'RANGE',
    );
    return { side, offset: { key, value } };
  };
  return { unit, start: bindBound(start), end: bindBound(end), exclude };
}
