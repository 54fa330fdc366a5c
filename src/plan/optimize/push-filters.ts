import { constantExpr, type Expr, isRowIndependent } from '../../expr/expr.js';
import { inline } from '../inline.js';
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

/** Definitions that each use the one before twice would double a conjunct at every level. */
const MAX_INLINED_SIZE = 1000;

function sizeOf(expr: Expr): number {
  return expr.args.reduce((size, arg) => size + sizeOf(arg), 1);
}

/** Pushes the conjuncts below a node that computes these columns, but for those that would grow too large. */
function pushThrough(
  context: PlanContext,
  node: Extract<LogicalNode, { kind: 'extend' | 'aggregate' }>,
  conjuncts: readonly Expr[],
  computed: readonly Computed[],
): LogicalNode {
  const [small, large] = partition(
    conjuncts,
    (conjunct) => sizeOf(inline(context, conjunct, computed)) <= Math.max(MAX_INLINED_SIZE, sizeOf(conjunct)),
  );
  const inlined = small.flatMap((conjunct) => conjunctsOf(inline(context, conjunct, computed)));
  return filtered({ ...node, child: pushFilters(context, node.child, inlined) }, large);
}

/** A comparison with NULL is NULL, so its other side is neither read nor given the chance to fail. */
function foldNulls(expr: Expr): Expr {
  const isNull = (arg: Expr): boolean => arg.kind === 'constant' && arg.value === null;
  if (expr.kind === 'compare' && !expr.operator.startsWith('IS') && expr.args.some(isNull))
    return constantExpr(null, expr.type);
  const isLogic = expr.kind === 'and' || expr.kind === 'or' || expr.kind === 'not';
  return isLogic ? { ...expr, args: expr.args.map(foldNulls) } : expr;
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
      return pushFilters(context, node.child, [...node.conjuncts.map(foldNulls), ...conjuncts]);
    case 'extend':
      return pushThrough(context, node, conjuncts, node.computed);
    case 'repeat':
    case 'sort':
      return { ...node, child: pushFilters(context, node.child, conjuncts) };
    case 'limit':
    case 'groupLimit':
    case 'deduplicate':
    case 'write':
      return filtered({ ...node, child: pushFilters(context, node.child) }, conjuncts);
    case 'aggregate': {
      // Without keys there is one row even for no input, so not even a constant may pass.
      const keyIds = new Set(node.keys.map(({ id }) => id));
      const [onKeys, others] = partition(conjuncts, (conjunct) => keyIds.size > 0 && readsOnly(conjunct, keyIds));
      return filtered(pushThrough(context, node, onKeys, node.keys), others);
    }
    case 'union': {
      const branches = node.branches.map((branch) => {
        const columns = node.ids.map((id, column) => ({ id, expr: context.exprOf(branch.ids[column]) }));
        const renamed = conjuncts.map((conjunct) => inline(context, conjunct, columns));
        return { ...branch, node: pushFilters(context, branch.node, renamed) };
      });
      return { ...node, branches };
    }
    case 'join':
      return (node.type === 'inner' ? pushIntoInnerJoins : pushIntoOuterJoin)(context, node, conjuncts);
    default:
      return filtered(node, conjuncts);
  }
}
