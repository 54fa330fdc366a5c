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
  readonly inputs: ReadonlySet<JoinInput>;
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
  all: readonly JoinCondition[],
): PartialPlan {
  const inputs = new Set(plan.inputs).add(input);
  const conditions = all
    .filter((condition) => condition.inputs.includes(input) && condition.inputs.every((other) => inputs.has(other)))
    .map(({ expr }) => expr);
  const match = chooseIndexJoin(context, input.node, conditions)?.match;
  const cost = match
    ? plan.rowCount * (PROBE_COST + match.rowCount)
    : BLOCK_SETUP_COST + input.readCost + plan.rowCount * input.rowCount;
  const rowCount = rowsAfter(context, plan.rowCount * input.rowCount, conditions);
  const node: LogicalNode = { kind: 'join', type: 'inner', left: plan.node, right: input.node, conditions };
  return { node, inputs, rowCount, cost: plan.cost + cost + rowCount };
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
  const starts = inputs.toSorted((left, right) => left.rowCount - right.rowCount).slice(0, MAX_STARTS);
  const plans = starts.map((start) => {
    let plan: PartialPlan = {
      node: start.node,
      inputs: new Set([start]),
      rowCount: start.rowCount,
      cost: start.readCost,
    };
    while (plan.inputs.size < inputs.length) {
      const soFar = plan;
      plan = cheapest(
        inputs.filter((input) => !soFar.inputs.has(input)).map((input) => joinWith(context, soFar, input, conditions)),
      );
    }
    return plan;
  });
  return cheapest(plans).node;
}
