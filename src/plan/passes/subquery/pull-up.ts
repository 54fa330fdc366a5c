import { tellsColumnEqualsApart } from '../../../expr/equal-values.js';
import type { Expr } from '../../../expr/expr.js';
import { inline } from '../../inline.js';
import {
  type ColumnId,
  type Computed,
  exprsOf,
  filtered,
  type JoinNode,
  type LogicalNode,
  readsAny,
} from '../../logical.js';
import { mapExprs } from '../../map-exprs.js';
import { partition } from '../../partition.js';
import type { PlanContext } from '../../plan-context.js';
import { isCorrelated, outerColumnsOf } from '../../properties/columns.js';

/** A plain join, if the right side reads the left's columns only in conjuncts that can become its conditions. */
export function pullUpCorrelation(join: JoinNode): JoinNode | undefined {
  const outerIds = outerColumnsOf(join.right);
  const conditions = [...join.conditions];
  const keepLocal = (conjuncts: readonly Expr[]): Expr[] => {
    const [correlated, local] = partition(conjuncts, (conjunct) => readsAny(conjunct, (id) => outerIds.includes(id)));
    for (const conjunct of correlated) conditions.push(conjunct);
    return local;
  };
  const pull = (node: LogicalNode): LogicalNode => {
    if (node.kind === 'filter') return filtered(pull(node.child), keepLocal(node.conjuncts));
    if (node.kind === 'extend' || node.kind === 'sort') return { ...node, child: pull(node.child) };
    if (node.kind !== 'join' || node.type === 'full') return node;
    // A scalar subquery must not run for more rows than before, since it might find two rows for one of them.
    if (node.type === 'single' && isCorrelated(node.right)) return node;
    if (node.type !== 'inner') return { ...node, left: pull(node.left) };
    return { ...node, left: pull(node.left), right: pull(node.right), conditions: keepLocal(node.conditions) };
  };
  const right = pull(join.right);
  return isCorrelated(right) ? undefined : { ...join, right, conditions };
}

/** A semi, anti or mark join without the steps atop its right side that cannot change whether a row matches. */
export function withoutTop(context: PlanContext, join: JoinNode): JoinNode {
  const { right: top } = join;
  const below = (right: LogicalNode, computed: readonly Computed[] = []): JoinNode =>
    withoutTop(context, { ...mapExprs(join, (expr) => inline(context, expr, computed)), right });
  if (top.kind === 'extend') return below(top.child, top.computed);
  if (top.kind === 'sort') return below(top.child);
  if (top.kind === 'limit' && exprsOf(join).length === 0) {
    if (!top.offset && top.limit?.kind === 'constant' && Number(top.limit.value) > 0) return below(top.child);
  }
  if (top.kind === 'aggregate' && top.keys.length > 0) {
    const isAggregate = (id: ColumnId): boolean => top.aggregates.some((aggregate) => aggregate.id === id);
    const keyIds = new Set(top.keys.map(({ id }) => id));
    const needsGroups = (expr: Expr): boolean => readsAny(expr, isAggregate) || tellsColumnEqualsApart(expr, keyIds);
    if (!exprsOf(join).some(needsGroups)) return below(top.child, top.keys);
  }
  return join;
}
