import { columnsOf, type Expr } from '../../expr/expr.js';
import { type LogicalNode, outputOf } from '../logical.js';
import type { PlanContext } from '../plan-context.js';
import { estimateRows, rowsAfter } from './estimates.js';
import { chooseIndexJoin, chooseKeyRanges } from './index-match.js';

// Costs are in pairs of rows tested, at some nanoseconds each.
const PROBE_COST = 20;
/** Filters run by SIMD on narrow columns. */
const SCANNED_ROW_COST = 0.1;
/** The pipelines that collect the inner side of a block nested loop. */
const BLOCK_SETUP_COST = 10_000;
/** Each start costs a quadratic search, so a large join tries only its smallest inputs. */
const MAX_STARTS = 8;

interface JoinInput {
  readonly node: LogicalNode;
  readonly rowCount: number;
  readonly readCost: number;
}

interface JoinCondition {
  readonly expr: Expr;
  readonly inputs: readonly JoinInput[];
}

interface PartialPlan {
  readonly node: LogicalNode;
  /** The inputs that are still to be joined, which all the steps from one start share. */
  readonly remaining: Set<JoinInput>;
  readonly last: JoinInput;
  readonly rowCount: number;
  readonly cost: number;
}

function describeInput(context: PlanContext, node: LogicalNode): JoinInput {
  const rowCount = Math.max(1, estimateRows(context, node));
  if (node.kind !== 'filter' || node.child.kind !== 'scan') return { node, rowCount, readCost: rowCount };
  const scanned = chooseKeyRanges(context, node.child, node.conjuncts)?.rowCount ?? node.child.table.rowCount;
  return { node, rowCount, readCost: rowCount + scanned * SCANNED_ROW_COST };
}

function joinWith(
  context: PlanContext,
  plan: PartialPlan,
  input: JoinInput,
  own: readonly JoinCondition[],
): PartialPlan {
  const conditions = own
    .filter((condition) => condition.inputs.every((other) => other === input || !plan.remaining.has(other)))
    .map(({ expr }) => expr);
  const match = chooseIndexJoin(context, input.node, conditions)?.match;
  const cost = match
    ? plan.rowCount * (PROBE_COST + match.rowCount)
    : BLOCK_SETUP_COST + input.readCost + plan.rowCount * input.rowCount;
  const rowCount = rowsAfter(context, plan.rowCount * input.rowCount, conditions);
  const node: LogicalNode = { kind: 'join', type: 'inner', left: plan.node, right: input.node, conditions };
  return { node, remaining: plan.remaining, last: input, rowCount, cost: plan.cost + cost + rowCount };
}

function cheapest(plans: readonly PartialPlan[]): PartialPlan {
  return plans.reduce((best, plan) => (plan.cost < best.cost ? plan : best));
}

/** A left-deep order for inner joins: from each start, always the cheapest next step. Each condition reads several nodes. */
export function orderJoins(
  context: PlanContext,
  nodes: readonly LogicalNode[],
  conjuncts: readonly Expr[],
): LogicalNode {
  const inputs = nodes.map((node) => describeInput(context, node));
  const inputOf = new Map(inputs.flatMap((input) => Array.from(outputOf(input.node), (id) => [id, input] as const)));
  const conditions = conjuncts.map((expr) => ({
    expr,
    inputs: [...columnsOf(expr)].flatMap((id) => inputOf.get(id) ?? []),
  }));
  const conditionsOf = new Map(
    inputs.map((input) => [input, conditions.filter((condition) => condition.inputs.includes(input))]),
  );
  const starts = inputs.toSorted((left, right) => left.rowCount - right.rowCount).slice(0, MAX_STARTS);
  const plans = starts.map((start) => {
    let plan: PartialPlan = {
      node: start.node,
      remaining: new Set(inputs),
      last: start,
      rowCount: start.rowCount,
      cost: start.readCost,
    };
    while (plan.remaining.delete(plan.last) && plan.remaining.size > 0) {
      const soFar = plan;
      plan = cheapest(
        Array.from(plan.remaining, (input) => joinWith(context, soFar, input, conditionsOf.get(input) ?? [])),
      );
    }
    return plan;
  });
  return cheapest(plans).node;
}
