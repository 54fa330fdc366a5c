// A grouping over a join on one inequality meets every pair of rows: a count of the rows that are cheaper, say, or the
// latest date before each row's own. With both sides in one order, the aggregate of a row's matches is a running total.

import { compare, isNull, not } from '../../../expr/conditions.js';
import { columnsOf, columnsOfAll, constantExpr, type Expr, isVolatile } from '../../../expr/expr.js';
import type { AggregateCall } from '../../../functions/aggregate/aggregate-call.js';
import { aggregateCall } from '../../../functions/aggregate/bind-call.js';
import { canFail } from '../../../functions/properties.js';
import type { WindowCall } from '../../../functions/window/window-call.js';
import { BIGINT, BOOLEAN } from '../../../types/sql-type.js';
import { type HashKey, hashKeysOf } from '../../access/hash-keys.js';
import { asBound, type JoinBound } from '../../access/join-range.js';
import { branchOf } from '../../branch-of.js';
import { columnFor } from '../../computed.js';
import { describeIn } from '../../describe.js';
import { Grouping } from '../../grouping.js';
import { inline } from '../../inline.js';
import type { AggregateNode, Branch, ColumnId, Computed, JoinNode, LogicalNode, WindowNode } from '../../logical.js';
import { exprsOf, extended, filtered, readsAny, readsOnly } from '../../logical.js';
import { mapExprs } from '../../map-exprs.js';
import { partition } from '../../partition.js';
import type { PlanContext } from '../../plan-context.js';
import { outputOf } from '../../properties/columns.js';
import { distinctCountOfExpr } from '../../properties/distinct-count.js';
import { isNodeVolatile, nodeCanFail } from '../../properties/failure.js';
import { keyedPairsOf } from '../../properties/keyed-pairs.js';
import { isNullWhere } from '../../properties/nulls.js';
import { estimateRows } from '../../properties/row-count.js';
import { isInequality, RANGE_SELECTIVITY } from '../../properties/selectivity.js';
import { ignoresRepeats, inTwoSteps, safeTwoStepsOf, twoStepsOf } from '../../two-steps.js';
import { estimateJoins, joined, regionAt } from '../joins/plan-joins.js';
import { columnsIn, conditionsAround, isWithin } from './choose-inputs.js';

/** Sorting a row, and taking it through a window, costs about as much as making and grouping this many pairs. */
const PAIRS_PER_SORTED_ROW = 8;
/** Each input of a region is tried as one side. */
const MAX_INPUTS = 16;

const UP_TO_THIS_ROW: WindowCall['frame'] = { unit: 'ROWS', start: { side: 'preceding' }, end: { side: 'current' } };

/** A join whose left side has the keys of the grouping, and whose right side has what is aggregated. */
type Sides = Pick<JoinNode, 'type' | 'left' | 'right' | 'conditions'>;

/** The ways to see the node as one join of two sides. */
function splitsOf(node: LogicalNode): Sides[] {
  if (node.kind === 'join' && node.type === 'left') return isNodeVolatile(node) ? [] : [node];
  const region = regionAt(node, (input) => input);
  if (!region || region.inputs.length < 2 || region.inputs.length > MAX_INPUTS) return [];
  if (!region.conditions.some(isInequality) || region.conditions.some(isVolatile)) return [];
  const all = columnsIn(region.inputs);
  return region.inputs.flatMap((input): Sides[] => {
    const others = region.inputs.filter((other) => other !== input);
    const [own, otherIds] = [outputOf(input), columnsIn(others)];
    const [conditions, otherConditions] = partition(
      conditionsAround(region, otherIds),
      (term) => !readsOnly(term, otherIds),
    );
    const [tests, otherTests] = partition(region.tests, (test) => isWithin(exprsOf(test), own, all));
    if (!otherTests.every((test) => isWithin(exprsOf(test), otherIds, all))) return [];
    // Either side now meets the rows that the other would have dropped.
    if (otherConditions.some(canFail) || region.tests.some(nodeCanFail)) return [];
    const lone = joined({ inputs: [input], conditions: [], tests });
    const rest = joined({ inputs: others, conditions: otherConditions, tests: otherTests });
    return [
      { type: 'inner', left: lone, right: rest, conditions },
      { type: 'inner', left: rest, right: lone, conditions },
    ];
  });
}

/**
 * Whether the call reads only left columns and ignores repeats. It then does not mind how many matches a left row has,
 * and can stay as it is.
 */
function isOfLeftRows(call: AggregateCall, leftIds: ReadonlySet<ColumnId>): boolean {
  return ignoresRepeats(call) && call.args.every((arg) => readsOnly(arg, leftIds));
}

/** The totals see rows that have no match, so nothing may fail. They do not see the NULLs that a left join pads with. */
function hasRunningTotals(call: AggregateCall, { type }: Sides, rightIds: ReadonlySet<ColumnId>): boolean {
  const { args } = call;
  const skipsPadding = args.length > 0 && args.every((arg) => isNullWhere(arg, (id) => rightIds.has(id)));
  return (
    safeTwoStepsOf(call) !== undefined &&
    args.every((arg) => readsOnly(arg, rightIds) && !canFail(arg)) &&
    (type === 'inner' || skipsPadding)
  );
}

/** The right side's groups and the left side's rows in one order, in which a row's matches are the groups before it. */
class RunningTotals {
  /** The right side is first grouped by the values that the join compares. */
  private readonly groups: Grouping;
  /** The columns of the union: what each holds for a left row, and for a group. One that is left out is NULL. */
  private readonly columns: { id: ColumnId; ofRow?: Expr; ofGroup?: Expr }[] = [];
  private readonly calls: { id: ColumnId; call: WindowCall }[] = [];
  private readonly totals = new Map<ColumnId, Expr>();

  constructor(
    private readonly context: PlanContext,
    private readonly sides: Sides,
    private readonly keys: readonly HashKey[],
    private readonly bound: JoinBound,
  ) {
    this.groups = new Grouping(context);
  }

  /** The column that holds this value of each left row. */
  carry(value: Expr): Expr {
    return this.addColumn(value, { ofRow: value });
  }

  /** The column that holds the result of this first step over each left row's matches. */
  totalOf(first: AggregateCall): Expr {
    const { context } = this;
    const ofGroup = this.groups.addAggregate(first);
    const [groupId] = columnsOf(ofGroup);
    const known = this.totals.get(groupId);
    if (known) return known;
    const name = twoStepsOf(first)?.steps[0][1] ?? first.name;
    const aggregate = aggregateCall(name, [this.addColumn(ofGroup, { ofGroup })], false);
    const { type } = aggregate;
    const id = context.addColumn({ name: `running ${describeIn(context, ofGroup)}`, type });
    this.calls.push({ id, call: { name, type, args: [], aggregate, frame: UP_TO_THIS_ROW } });
    this.totals.set(groupId, context.exprOf(id));
    return context.exprOf(id);
  }

  /** A row for each left row that the join keeps. */
  finish(): LogicalNode {
    const { sides, keys, bound } = this;
    const zero = constantExpr(0n, BIGINT);
    const isKept = sides.type === 'inner' ? [compare('>', this.totalOf(aggregateCall('count', [], false)), zero)] : [];
    const partitionBy = keys.map(({ left, right }) => this.addCompared(left, right));
    const value = this.addCompared(bound.probe, bound.build);
    const [ofRow, ofGroup] = [1, 0].map((truth) => constantExpr(truth, BOOLEAN));
    const isRow = this.addColumn(ofRow, { ofRow, ofGroup });
    // A row whose value is NULL comes before every group, and one that a strict bound ties with before that group.
    const orderBy = [
      { expr: value, descending: !bound.isUpper, nullsFirst: true },
      { expr: isRow, descending: bound.isStrict, nullsFirst: true },
    ];
    const window: WindowNode = { kind: 'window', child: this.union(), partitionBy, orderBy, calls: this.calls };
    return filtered(window, [isRow, ...isKept]);
  }

  private union(): LogicalNode {
    const { context, sides, keys, bound, columns } = this;
    const compared = [bound.build, ...keys.flatMap(({ right, matchesNull }) => (matchesNull ? [] : right))];
    const matchable = filtered(
      sides.right,
      compared.map((value) => not(isNull(value))),
    );
    const branch = (node: LogicalNode, side: 'ofRow' | 'ofGroup'): Branch =>
      branchOf(
        context,
        node,
        columns.map((column) => column[side] ?? constantExpr(null, context.columns[column.id].type)),
      );
    const branches = [branch(sides.left, 'ofRow'), branch(this.groups.over(matchable), 'ofGroup')];
    return { kind: 'union', branches, ids: columns.map(({ id }) => id) };
  }

  private addCompared(ofRow: Expr, right: Expr): Expr {
    const { context } = this;
    return this.addColumn(ofRow, { ofRow, ofGroup: context.exprOf(columnFor(context, this.groups.keys, right)) });
  }

  private addColumn(like: Expr, values: { ofRow?: Expr; ofGroup?: Expr }): Expr {
    const { context } = this;
    const id = context.addColumn({ name: describeIn(context, like), type: like.type, branches: Object.values(values) });
    this.columns.push({ id, ...values });
    return context.exprOf(id);
  }
}

function isWorthSorting(context: PlanContext, sides: Sides, keys: readonly HashKey[], bound: JoinBound): boolean {
  const [left, right] = [sides.left, sides.right].map((side) => estimateJoins(context, side));
  const [leftRows, rightRows] = [left, right].map((side) => estimateRows(context, side));
  const valueCount = [bound.build, ...keys.map((key) => key.right)].reduce(
    (product, value) => product * distinctCountOfExpr(context, value),
    1,
  );
  const cost = PAIRS_PER_SORTED_ROW * (leftRows + Math.min(rightRows, valueCount)) + rightRows;
  return keyedPairsOf(context, keys, left, right) * RANGE_SELECTIVITY > cost;
}

function overRunningTotals(context: PlanContext, node: AggregateNode, sides: Sides): LogicalNode | undefined {
  const [leftIds, rightIds] = [outputOf(sides.left), outputOf(sides.right)];
  const isRight = (id: ColumnId): boolean => rightIds.has(id);
  const { keys } = hashKeysOf(sides, isRight);
  const others = sides.conditions.filter((condition) => !keys.some(({ conjunct }) => conjunct === condition));
  const bound = others.length === 1 ? asBound(others[0], isRight) : undefined;
  const [kept, totalled] = partition(node.aggregates, ({ call }) => isOfLeftRows(call, leftIds));
  if (!bound || node.keys.some(({ expr }) => readsAny(expr, isRight))) return undefined;
  // As written, a row's value is compared only once its keys have found a match.
  if (keys.length > 0 && canFail(bound.conjunct)) return undefined;
  if (totalled.length === 0 || !totalled.every(({ call }) => hasRunningTotals(call, sides, rightIds))) return undefined;
  if (!isWorthSorting(context, sides, keys, bound)) return undefined;

  const totals = new RunningTotals(context, sides, keys, bound);
  const ofLeft: AggregateNode = { ...node, aggregates: kept };
  const carried = Array.from(columnsOfAll(exprsOf(ofLeft)), (id) => ({ id, expr: totals.carry(context.exprOf(id)) }));
  const own = mapExprs(ofLeft, (expr) => inline(context, expr, carried));
  const second = new Grouping(context);
  const computed = totalled.flatMap(({ id, call }): Computed[] => {
    const steps = safeTwoStepsOf(call);
    const partialOf = (step: string): Expr => totals.totalOf(aggregateCall(step, call.args, false));
    return steps ? [{ id, expr: inTwoSteps(steps, second, partialOf) }] : [];
  });
  const aggregates = [...own.aggregates, ...second.aggregates];
  return extended({ ...own, child: totals.finish(), aggregates }, computed);
}

/** The grouping over running totals in place of a join on an inequality, if that would have far more pairs than rows. */
export function alongInequality(context: PlanContext, node: AggregateNode): LogicalNode | undefined {
  if (isNodeVolatile(node)) return undefined;
  for (const sides of splitsOf(node.child)) {
    const rewritten = overRunningTotals(context, node, sides);
    if (rewritten) return rewritten;
  }
  return undefined;
}
