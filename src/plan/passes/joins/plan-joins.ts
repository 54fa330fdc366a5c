import type { Expr } from '../../../expr/expr.js';
import { exprsOf, filtered, type JoinNode, type LogicalNode, mapChildren, readsAny, readsOnly } from '../../logical.js';
import { partition } from '../../partition.js';
import type { PlanContext } from '../../plan-context.js';
import { outputOf } from '../../properties/columns.js';
import { isNodeVolatile, nodeCanFail } from '../../properties/failure.js';
import { estimateRows } from '../../properties/row-count.js';
import { costInput } from './costed-plan.js';
import { addedBy, JoinGraph, type JoinRegion, setOf } from './join-graph.js';
import { joinPlans } from './join-method.js';
import { orderJoins } from './join-order.js';

function isMovable(node: LogicalNode): node is JoinNode & { type: 'inner' | 'semi' | 'anti' } {
  return node.kind === 'join' && (node.type === 'inner' || node.type === 'semi' || node.type === 'anti');
}

/** A condition with a volatile call, such as `random()`, must see the very rows that it was written for. */
function isMovableFilter(node: LogicalNode): node is LogicalNode & { kind: 'filter' } {
  return node.kind === 'filter' && isMovable(node.child) && !isNodeVolatile(node);
}

/**
 * A left or a mark join can run once its left columns are there, unless a condition above reads the columns that it
 * adds.
 */
function isFreeLeftJoin(node: LogicalNode, above: readonly Expr[]): node is JoinNode & { type: 'left' | 'mark' } {
  if (node.kind !== 'join' || (node.type !== 'left' && node.type !== 'mark') || exprsOf(node).length === 0)
    return false;
  const added = addedBy(node);
  const isRead = above.some((condition) => readsAny(condition, (id) => added.has(id)));
  return !isRead && !nodeCanFail(node) && !isNodeVolatile(node);
}

function collect(node: LogicalNode, region: JoinRegion, above: readonly Expr[], takesLeftJoins: boolean): void {
  const descend = (children: readonly LogicalNode[], conditions: readonly Expr[]): void => {
    for (const child of children)
      collect(child, region, takesLeftJoins ? above.concat(conditions) : above, takesLeftJoins);
    for (const condition of conditions) region.conditions.push(condition);
  };
  if (isMovableFilter(node)) {
    descend([node.child], node.conjuncts);
  } else if (node.kind === 'join' && node.type === 'inner') {
    descend([node.left, node.right], node.conditions);
  } else if (isMovable(node) || (takesLeftJoins && isFreeLeftJoin(node, above))) {
    descend([node.left], []);
    region.tests.push(node);
  } else {
    region.inputs.push(node);
  }
}

/**
 * The inner, semi and anti joins from this node down, if it is one of them, and with `takesLeftJoins` the left and mark
 * joins that can move too. `prepare` replaces each of their inputs.
 */
export function regionAt(
  top: LogicalNode,
  prepare: (input: LogicalNode) => LogicalNode,
  takesLeftJoins = false,
): JoinRegion | undefined {
  if (!isMovable(top) && !isMovableFilter(top) && !(takesLeftJoins && isFreeLeftJoin(top, []))) return undefined;
  const region: JoinRegion = { inputs: [], conditions: [], tests: [] };
  collect(top, region, [], takesLeftJoins);
  // In the graph, every condition reads at least two inputs.
  let { conditions } = region;
  const inputs = region.inputs.map((input) => {
    const ids = outputOf(input);
    const [own, others] = partition(conditions, (condition) => readsOnly(condition, ids));
    conditions = others;
    return filtered(prepare(input), own);
  });
  return { inputs, conditions, tests: region.tests.map((test) => ({ ...test, right: prepare(test.right) })) };
}

/** The joins of a region, in any order. */
export function joined({ inputs, conditions, tests }: JoinRegion): LogicalNode {
  const product = inputs.reduce((left, right) => ({ kind: 'join', type: 'inner', left, right, conditions: [] }));
  const inner =
    product.kind === 'join' && inputs.length > 1 ? { ...product, conditions } : filtered(product, conditions);
  return tests.reduce((left: LogicalNode, test) => ({ ...test, left }), inner);
}

/** The plan with an estimate atop each region of joins: the one that `planJoins` will go by, found without its search. */
export function estimateJoins(context: PlanContext, node: LogicalNode): LogicalNode {
  const region = regionAt(node, (input) => estimateJoins(context, input), true);
  if (!region) return mapChildren(node, (child) => estimateJoins(context, child));
  const graph = new JoinGraph(context, region);
  const top = joined(region);
  return top.kind === 'join' ? { ...top, rowCount: graph.rowCountOf(setOf(graph.leaves)) } : top;
}

/** Chooses the order and the method of every join, by estimated cost. Filters have been pushed down before. */
export function planJoins(context: PlanContext, node: LogicalNode): LogicalNode {
  const region = regionAt(node, (input) => planJoins(context, input), true);
  if (region) return orderJoins(new JoinGraph(context, region)).node;
  const planned = mapChildren(node, (child) => planJoins(context, child));
  if (planned.kind !== 'join' || planned.isAsOf) return planned;
  const [left, right] = [planned.left, planned.right].map((side) => costInput(context, side));
  return joinPlans(context, planned, left, right, estimateRows(context, planned)).node;
}
