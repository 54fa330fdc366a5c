import { tellsColumnEqualsApart, tellsEqualsApart } from '../../expr/equal-values.js';
import { type Expr, isRowIndependent, isVolatile } from '../../expr/expr.js';
import { canFail } from '../../functions/properties.js';
import { sameExpr } from '../computed.js';
import { inline } from '../inline.js';
import type { WindowNode } from '../logical.js';
import {
  type Computed,
  filtered,
  type JoinNode,
  type LogicalNode,
  mapChildren,
  readsAny,
  readsOnly,
} from '../logical.js';
import { partition } from '../partition.js';
import type { PlanContext } from '../plan-context.js';
import { outputOf } from '../properties/columns.js';
import { isNodeVolatile } from '../properties/failure.js';
import { restrictionsIn, restrictionsOf } from '../properties/restrictions.js';
import { impliedFilters } from './disjunctions.js';
import { simplifyConjunct } from './simplify-plan.js';
import { transitiveFilters } from './transitive.js';

/**
 * This caps a conjunct's size after computed columns are inlined, since a chain like `b = a + a, c = b + b` doubles it
 * at each level.
 */
const MAX_INLINED_SIZE = 1000;

function sizeOf(expr: Expr): number {
  return expr.args.reduce((size, arg) => size + sizeOf(arg), 1);
}

/**
 * Pushes conjuncts below the node by inlining its computed columns. A conjunct stays above if it would grow too large,
 * or would hold a volatile call such as `random()`.
 */
function pushThrough(
  context: PlanContext,
  node: Extract<LogicalNode, { kind: 'extend' | 'aggregate' }>,
  conjuncts: readonly Expr[],
  computed: readonly Computed[],
): LogicalNode {
  const ids = new Set(computed.map(({ id }) => id));
  const large: Expr[] = [];
  const below = conjuncts.flatMap((conjunct) => {
    if (!readsAny(conjunct, (id) => ids.has(id))) return conjunct;
    const inlined = inline(context, conjunct, computed);
    if (!isVolatile(inlined) && sizeOf(inlined) <= Math.max(MAX_INLINED_SIZE, sizeOf(conjunct)))
      return simplifyConjunct(context, inlined);
    large.push(conjunct);
    return [];
  });
  return filtered({ ...node, child: pushFilters(context, node.child, below) }, large);
}

/** Collects the inputs and conditions of neighbouring inner joins, which may be joined in any order. */
function flatten(node: LogicalNode, inputs: LogicalNode[], conjuncts: Expr[]): void {
  if (node.kind === 'filter' && !isNodeVolatile(node)) {
    flatten(node.child, inputs, conjuncts);
    for (const conjunct of node.conjuncts) conjuncts.push(conjunct);
  } else if (node.kind === 'join' && node.type === 'inner' && !isNodeVolatile(node)) {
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
  const given = [...own, ...above];
  const known = [...restrictionsIn(given), ...inputs.flatMap(restrictionsOf)];
  let [constant, remaining] = partition([...given, ...transitiveFilters(context, given, known)], isRowIndependent);
  const pushed = inputs.map((input) => {
    const ids = outputOf(input);
    const [local, others] = partition(remaining, (conjunct) => readsOnly(conjunct, ids));
    local.push(...impliedFilters(others, ids));
    remaining = others;
    // Every input gets the constant conjuncts, so that no input is read if one of them is false.
    return pushFilters(context, input, [...constant, ...local]);
  });
  const product = pushed.reduce((left, right) => ({ kind: 'join', type: 'inner', left, right, conditions: [] }));
  return product.kind === 'join' ? { ...product, conditions: remaining } : product;
}

/** What a semi join's conditions say about the left rows that can have a match. */
function requiredOfLeft(context: PlanContext, { left, right, conditions }: JoinNode, above: readonly Expr[]): Expr[] {
  const known = [...restrictionsOf(left), ...restrictionsOf(right), ...restrictionsIn([...above, ...conditions])];
  return [...conditions.filter((condition) => !canFail(condition)), ...transitiveFilters(context, conditions, known)];
}

/**
 * The conjuncts above may filter only the left side early, and the join's conditions only the right. Its `test` filters
 * nothing, since a right row for which that is NULL still counts.
 */
function pushIntoOuterJoin(context: PlanContext, join: JoinNode, above: readonly Expr[]): LogicalNode {
  const leftIds = outputOf(join.left);
  const rightIds = outputOf(join.right);
  const [onLeft, afterwards] = partition(above, (conjunct) => readsOnly(conjunct, leftIds));
  const required =
    join.type === 'semi' ? requiredOfLeft(context, join, onLeft).filter((term) => readsOnly(term, leftIds)) : [];
  const left = pushFilters(context, join.left, [...onLeft, ...required, ...impliedFilters(afterwards, leftIds)]);

  const open = join.conditions.filter((condition) => !required.includes(condition));
  const [onRight, conditions] = partition(open, (conjunct) => readsOnly(conjunct, rightIds) && !isVolatile(conjunct));
  const known = [
    ...restrictionsOf(left),
    ...restrictionsIn([...onLeft, ...join.conditions]),
    ...restrictionsOf(join.right),
  ];
  const derived = transitiveFilters(context, conditions, known).filter((filter) => readsOnly(filter, rightIds));
  onRight.push(...derived, ...impliedFilters(conditions, rightIds));
  return filtered({ ...join, left, right: pushFilters(context, join.right, onRight), conditions }, afterwards);
}

/** Whether the conjunct keeps or drops whole partitions, and so may come before the window. */
function isOnPartitions(conjunct: Expr, window: WindowNode): boolean {
  const isKey = (expr: Expr): boolean => window.partitionBy.some((key) => sameExpr(key, expr));
  const readsOnlyKeys = (expr: Expr): boolean =>
    isKey(expr) || (expr.kind !== 'column' && expr.args.every(readsOnlyKeys));
  return readsOnlyKeys(conjunct) && !tellsEqualsApart(conjunct, isKey);
}

/** Moves each conjunct as far down as it can go. */
export function pushFilters(context: PlanContext, node: LogicalNode, conjuncts: readonly Expr[] = []): LogicalNode {
  const [staying, moving] = partition(conjuncts, isVolatile);
  if (staying.length > 0) return filtered(pushFilters(context, node, moving), staying);
  if (node.kind === 'join' && node.type === 'inner' && isNodeVolatile(node))
    return pushFilters(context, { ...node, conditions: [] }, [...node.conditions, ...conjuncts]);
  switch (node.kind) {
    case 'filter':
      return pushFilters(context, node.child, [...node.conjuncts, ...conjuncts]);
    case 'extend':
      return pushThrough(context, node, conjuncts, node.computed);
    case 'window': {
      const [below, above] = partition(conjuncts, (conjunct) => isOnPartitions(conjunct, node));
      return filtered({ ...node, child: pushFilters(context, node.child, below) }, above);
    }
    case 'repeat': {
      const [above, below] = partition(conjuncts, (conjunct) => readsAny(conjunct, (id) => id === node.countdown));
      return filtered({ ...node, child: pushFilters(context, node.child, below) }, above);
    }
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
      const [onKeys, others] = partition(
        conjuncts,
        (conjunct) => keyIds.size > 0 && readsOnly(conjunct, keyIds) && !tellsColumnEqualsApart(conjunct, keyIds),
      );
      const implied = impliedFilters(others, keyIds).filter((term) => !tellsColumnEqualsApart(term, keyIds));
      return filtered(pushThrough(context, node, [...onKeys, ...implied], node.keys), others);
    }
    case 'union': {
      const branches = node.branches.map((branch) => {
        const columns = node.ids.map((id, column) => ({ id, expr: context.exprOf(branch.ids[column]) }));
        const renamed = conjuncts.map((conjunct) => inline(context, conjunct, columns));
        return { ...branch, node: pushFilters(context, branch.node, renamed) };
      });
      return { ...node, branches };
    }
    case 'recursion':
      return filtered(
        mapChildren(node, (child) => pushFilters(context, child)),
        conjuncts,
      );
    case 'join':
      if (node.type === 'full')
        return filtered(
          mapChildren(node, (child) => pushFilters(context, child)),
          conjuncts,
        );
      return (node.type === 'inner' ? pushIntoInnerJoins : pushIntoOuterJoin)(context, node, conjuncts);
    case 'scan':
    case 'input':
    case 'range':
    case 'values':
    case 'working':
    case 'shared':
      return filtered(node, conjuncts);
  }
}
