import { type Expr, isRowIndependent, replaceColumns } from '../../expr/expr.js';
import {
  type Computed,
  conjunctsOf,
  filtered,
  type JoinNode,
  type LogicalNode,
  outputOf,
  readsOnly,
} from '../logical.js';
import { partition } from '../partition.js';
import type { PlanContext } from '../plan-context.js';
import { orderJoins } from './join-order.js';

function inline(context: PlanContext, conjuncts: readonly Expr[], computed: readonly Computed[]): Expr[] {
  const definitionOf = (id: number): Expr => computed.find((column) => column.id === id)?.expr ?? context.exprOf(id);
  return conjuncts.flatMap((conjunct) => conjunctsOf(replaceColumns(conjunct, definitionOf)));
}

/** Collects the inputs and conditions of neighbouring inner joins, which may be joined in any order. */
function flatten(node: LogicalNode, inputs: LogicalNode[], conjuncts: Expr[]): void {
  if (node.kind === 'filter') {
    flatten(node.child, inputs, conjuncts);
    for (const conjunct of node.conjuncts) conjuncts.push(conjunct);
  } else if (node.kind === 'join' && node.type === 'inner') {
    flatten(node.left, inputs, conjuncts);
    flatten(node.right, inputs, conjuncts);
    for (const conjunct of node.conditions) conjuncts.push(conjunct);
  } else {
    inputs.push(node);
  }
}

function pushIntoInnerJoins(context: PlanContext, join: JoinNode, above: readonly Expr[]): LogicalNode {
  const inputs: LogicalNode[] = [];
  const own: Expr[] = [];
  flatten(join, inputs, own);
  let [constant, remaining] = partition([...own, ...above], isRowIndependent);
  const pushed = inputs.map((input) => {
    const ids = outputOf(input);
    const [local, others] = partition(remaining, (conjunct) => readsOnly(conjunct, ids));
    remaining = others;
    // Every input gets the constant ones, so that none is read if one is false.
    return pushFilters(context, input, [...constant, ...local]);
  });
  return orderJoins(context, pushed, remaining);
}

/** The left side keeps its rows whatever the join's conditions say, and only the left side may be filtered early. */
function pushIntoOuterJoin(context: PlanContext, join: JoinNode, above: readonly Expr[]): LogicalNode {
  const leftIds = outputOf(join.left);
  const rightIds = outputOf(join.right);
  const [onLeft, afterwards] = partition(above, (conjunct) => readsOnly(conjunct, leftIds));
  const [onRight, conditions] = partition(join.conditions, (conjunct) => readsOnly(conjunct, rightIds));
  const left = pushFilters(context, join.left, onLeft);
  return filtered({ ...join, left, right: pushFilters(context, join.right, onRight), conditions }, afterwards);
}

/** Moves each conjunct as far down as it can go, and puts inner joins in a good order on the way back up. */
export function pushFilters(context: PlanContext, node: LogicalNode, conjuncts: readonly Expr[] = []): LogicalNode {
  switch (node.kind) {
    case 'filter':
      return pushFilters(context, node.child, [...node.conjuncts, ...conjuncts]);
    case 'extend':
      return { ...node, child: pushFilters(context, node.child, inline(context, conjuncts, node.computed)) };
    case 'sort':
      return { ...node, child: pushFilters(context, node.child, conjuncts) };
    case 'limit':
    case 'deduplicate':
    case 'write':
      return filtered({ ...node, child: pushFilters(context, node.child) }, conjuncts);
    case 'aggregate': {
      // Without keys there is one row even for no input, so not even a constant may pass.
      const keyIds = new Set(node.keys.map(({ id }) => id));
      const [onKeys, others] = partition(conjuncts, (conjunct) => keyIds.size > 0 && readsOnly(conjunct, keyIds));
      return filtered({ ...node, child: pushFilters(context, node.child, inline(context, onKeys, node.keys)) }, others);
    }
    case 'join':
      return (node.type === 'inner' ? pushIntoInnerJoins : pushIntoOuterJoin)(context, node, conjuncts);
    default:
      return filtered(node, conjuncts);
  }
}
