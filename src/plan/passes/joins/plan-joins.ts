import { filtered, type JoinNode, type LogicalNode, mapChildren, readsOnly } from '../../logical.js';
import { partition } from '../../partition.js';
import type { PlanContext } from '../../plan-context.js';
import { outputOf } from '../../properties/columns.js';
import { isNodeVolatile } from '../../properties/failure.js';
import { estimateRows } from '../../properties/row-count.js';
import { costInput } from './costed-plan.js';
import { JoinGraph, type JoinRegion } from './join-graph.js';
import { joinPlans } from './join-method.js';
import { orderJoins } from './join-order.js';

function isMovable(node: LogicalNode): node is JoinNode {
  return node.kind === 'join' && (node.type === 'inner' || node.type === 'semi' || node.type === 'anti');
}

/** A condition with a volatile call, such as `random()`, must see the very rows that it was written for. */
function isMovableFilter(node: LogicalNode): node is LogicalNode & { kind: 'filter' } {
  return node.kind === 'filter' && isMovable(node.child) && !isNodeVolatile(node);
}

function collect(node: LogicalNode, region: JoinRegion): void {
  if (isMovableFilter(node)) {
    collect(node.child, region);
    for (const conjunct of node.conjuncts) region.conditions.push(conjunct);
  } else if (!isMovable(node)) {
    region.inputs.push(node);
  } else if (node.type === 'inner') {
    collect(node.left, region);
    collect(node.right, region);
    for (const condition of node.conditions) region.conditions.push(condition);
  } else {
    collect(node.left, region);
    region.tests.push(node);
  }
}

/** The inner, semi and anti joins from this node down, if it is one of them. `prepare` replaces each of their inputs. */
export function regionAt(top: LogicalNode, prepare: (input: LogicalNode) => LogicalNode): JoinRegion | undefined {
  if (!isMovable(top) && !isMovableFilter(top)) return undefined;
  const region: JoinRegion = { inputs: [], conditions: [], tests: [] };
  collect(top, region);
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

/** Chooses the order and the method of every join, by estimated cost. Filters have been pushed down before. */
export function planJoins(context: PlanContext, node: LogicalNode): LogicalNode {
  const region = regionAt(node, (input) => planJoins(context, input));
  if (region) return orderJoins(new JoinGraph(context, region)).node;
  const planned = mapChildren(node, (child) => planJoins(context, child));
  if (planned.kind !== 'join') return planned;
  const [left, right] = [planned.left, planned.right].map((side) => costInput(context, side));
  return joinPlans(context, planned, left, right, estimateRows(context, planned)).node;
}
