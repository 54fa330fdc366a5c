import { caseWhen, compare } from '../../expr/conditions.js';
import { constantExpr, type Expr } from '../../expr/expr.js';
import { aggregateCall, withFilter } from '../../functions/aggregate/bind-call.js';
import { BIGINT, isString } from '../../types/sql-type.js';
import { columnFor, sameExprs } from '../computed.js';
import { Grouping } from '../grouping.js';
import type { AggregateNode, Computed, LogicalNode } from '../logical.js';
import { extended, mapNodes } from '../logical.js';
import type { PlanContext } from '../plan-context.js';
import { distinctCountOfExpr, statisticsOfColumn } from '../properties/distinct-count.js';
import { estimateRows } from '../properties/row-count.js';
import { inTwoSteps, safeTwoStepsOf, twoStepsOf } from '../two-steps.js';

/** A table with up to this many morsels of entries stays in the cache. */
const MAX_MORSELS_IN_CACHE = 2;
/** Each further list of DISTINCT arguments adds both a copy of every row and a key, so the work grows with the square. */
const MAX_ARGUMENT_LISTS = 3;

function argumentListsOf({ aggregates }: AggregateNode): (readonly Expr[])[] {
  const lists: (readonly Expr[])[] = [];
  for (const { call } of aggregates) {
    if (call.distinct && !lists.some((args) => sameExprs(args, call.args))) lists.push(call.args);
  }
  return lists;
}

function hasManyValues(context: PlanContext, input: LogicalNode, exprs: readonly Expr[]): boolean {
  const values = exprs.reduce((product, expr) => product * distinctCountOfExpr(context, expr), 1);
  return Math.min(values, estimateRows(context, input)) > MAX_MORSELS_IN_CACHE * context.request.settings.morsel_rows;
}

/** Whether the pairs of group and value outgrow the cache, though the groups are too few to be partitioned. */
function hasFewLargeGroups(context: PlanContext, node: AggregateNode, lists: readonly (readonly Expr[])[]): boolean {
  const keys = node.keys.map(({ expr }) => expr);
  if (hasManyValues(context, node.child, keys)) return false;
  return lists.every((args) => hasManyValues(context, node.child, [...keys, ...args]));
}

/**
 * A text that repeats is likely to be stored by a dictionary, whose codes find a DISTINCT table's entries without its
 * bytes.
 */
function isRepeatingText(context: PlanContext, expr: Expr): boolean {
  const statistics = expr.kind === 'column' && isString(expr.type) && statisticsOfColumn(context, expr.index);
  return !!statistics && (statistics.distinctCount ?? Infinity) * 2 <= statistics.rowCount;
}

/**
 * The same aggregation over a copy of each row for each list of arguments. A list is NULL in all copies but its own,
 * and the other aggregates see only the first copy. So the lists can be keys together, and their values do not multiply.
 */
function withCopiedRows(context: PlanContext, node: AggregateNode, lists: readonly (readonly Expr[])[]): AggregateNode {
  const computed: Computed[] = [];
  const keys = node.keys.map(({ id, expr }) => ({
    id,
    expr: expr.kind === 'column' ? expr : context.exprOf(columnFor(context, computed, expr)),
  }));
  const times = columnFor(context, computed, constantExpr(BigInt(lists.length), BIGINT));
  const countdown = context.addColumn({ name: 'copy', type: BIGINT });
  const isCopy = (index: number): Expr =>
    compare('=', context.exprOf(countdown), constantExpr(BigInt(index + 1), BIGINT));
  const aggregates = node.aggregates.map(({ id, call }) => {
    if (!call.distinct) return { id, call: withFilter(call, isCopy(0)) };
    const when = isCopy(lists.findIndex((args) => sameExprs(args, call.args)));
    return { id, call: { ...call, args: call.args.map((result) => caseWhen([{ when, result }])) } };
  });
  return {
    ...node,
    child: { kind: 'repeat', child: extended(node.child, computed), times, countdown },
    keys,
    aggregates,
  };
}

/** The DISTINCT arguments become further keys of a first aggregation, in which the other aggregates begin too. */
function byPairs(context: PlanContext, node: AggregateNode): LogicalNode {
  const pairKeys: Computed[] = [];
  const asKey = (expr: Expr): Expr => context.exprOf(columnFor(context, pairKeys, expr));
  const keys = node.keys.map(({ id, expr }) => ({ id, expr: asKey(expr) }));
  const [first, second] = [new Grouping(context), new Grouping(context)];
  const results = node.aggregates.map(({ id, call }) => {
    const steps = twoStepsOf(call);
    const expr = steps
      ? inTwoSteps(steps, second, (step) => first.addAggregate(aggregateCall(step, call.args, false)))
      : second.addAggregate({ ...call, args: call.args.map(asKey), distinct: false });
    return { id, expr };
  });
  const child: AggregateNode = { kind: 'aggregate', child: node.child, keys: pairKeys, aggregates: first.aggregates };
  return extended({ ...node, child, keys, aggregates: second.aggregates }, results);
}

function withDistinctFirst(context: PlanContext, node: AggregateNode): LogicalNode {
  const lists = argumentListsOf(node);
  if (lists.length === 0 || lists.length > MAX_ARGUMENT_LISTS) return node;
  if (!node.aggregates.every(({ call }) => (call.distinct ? !call.order : safeTwoStepsOf(call)))) return node;
  // The copies of rows would lose the codes.
  if (lists.length > 1 && lists.flat().some((expr) => isRepeatingText(context, expr))) return node;
  // With nothing but one list of arguments, the first aggregation does no more than the DISTINCT table would.
  const isFree = lists.length === 1 && node.keys.length === 0 && node.aggregates.every(({ call }) => call.distinct);
  if (!isFree && !hasFewLargeGroups(context, node, lists)) return node;
  return byPairs(context, lists.length > 1 ? withCopiedRows(context, node, lists) : node);
}

/** Many groups are partitioned, but one group's distinct values are not. So this makes groups of those values. */
export function distinctFirst(context: PlanContext, root: LogicalNode): LogicalNode {
  return mapNodes(root, 'aggregate', (node) => withDistinctFirst(context, node));
}
