import { columnsOf, type Expr, isVolatileCall } from '../../expr/expr.js';
import type { AggregateModifiers } from '../../functions/aggregate/aggregate-call.js';
import { aggregateExpr } from '../../functions/aggregate/bind-call.js';
import { directionOf } from '../../pipeline/settings.js';
import type { Call, Expression } from '../../sql/ast.js';
import { sameExpr } from '../computed.js';
import type { PlanContext } from '../plan-context.js';
import type { Clause } from './clause.js';
import type { Scope } from './scope.js';

/** What stands in an aggregate's parentheses and after them. `WITHIN GROUP` gives the first argument. */
export function bindAggregateParts(
  context: PlanContext,
  node: Call,
  bind: (expression: Expression) => Expr,
): AggregateModifiers & { readonly args: readonly Expr[] } {
  const { name, distinct, withinGroup, at } = node;
  const fail = (message: string): never => {
    throw context.error('BINDER', message, at);
  };
  const args = node.args.map(bind);
  const filter = node.filter && bind(node.filter);
  const orderBy = node.orderBy?.map((key) => ({
    expr: bind(key.expression),
    ...directionOf(context.request.settings, key),
  }));
  const allowed = context.request.functions.get('aggregate', name).withinGroup;
  const isPercentile = allowed === 'required';
  if (withinGroup && orderBy) {
    if (!allowed) fail(`WITHIN GROUP is for percentiles and mode, and not for ${name}`);
    if (orderBy.length > 1) fail('WITHIN GROUP takes one key');
    const [{ expr, ...direction }] = orderBy;
    return { args: [expr, ...args], distinct, filter, ...(isPercentile ? { direction } : { orderBy }) };
  }
  if (isPercentile) fail(`${name} needs WITHIN GROUP (ORDER BY ...)`);
  const followsFromArgs = (expr: Expr): boolean =>
    args.some((arg) => sameExpr(arg, expr)) ||
    (expr.kind !== 'column' && !isVolatileCall(expr) && expr.args.every(followsFromArgs));
  if (distinct && orderBy?.some(({ expr }) => !followsFromArgs(expr)))
    fail(`With DISTINCT, ${name} can be ordered only by its arguments, and by what follows from them`);
  return { args, distinct, filter, orderBy };
}

export function bindAggregate(
  context: PlanContext,
  scope: Scope,
  clause: Clause,
  node: Call,
  bind: (expression: Expression) => Expr,
): Expr {
  const ids: number[] = [];
  const parts = bindAggregateParts(context, node, (expression) => {
    const expr = bind(expression);
    ids.push(...columnsOf(expr));
    return expr;
  });
  // SQL gives an aggregate of only outer columns to the outer query, whatever clause it stands in.
  const isOuter = ids.length > 0 && ids.every((id) => scope.isOuter(id));
  const aggregates = isOuter ? scope.aggregatesOver(ids) : clause.aggregates;
  if (aggregates) return aggregateExpr(node.name, parts.args, parts, aggregates.add);
  const problem = isOuter
    ? 'reads only the columns of an outer query, which allows none here'
    : `is not allowed in ${clause.name}`;
  throw context.error('BINDER', `The aggregate ${node.name} ${problem}`, node.at);
}
