import { compare } from '../../expr/build.js';
import type { Expr } from '../../expr/expr.js';
import type { Query } from '../../sql/ast.js';
import { inline } from '../inline.js';
import { type ColumnId, type Computed, childrenOf, exprsOf, filtered, type LogicalNode, readsAny } from '../logical.js';
import { partition } from '../partition.js';
import type { PlanContext } from '../plan-context.js';
import type { Binder } from './binder.js';
import type { Scope } from './scope.js';

/** A subquery as the right side of a semi, anti or mark join. */
export interface SubqueryJoin {
  readonly right: LogicalNode;
  readonly conditions: readonly Expr[];
}

/** Moves to `pulled` the conjuncts that read outer columns, from wherever that leaves the rows the same. */
function pullUp(node: LogicalNode, isCorrelated: (expr: Expr) => boolean, pulled: Expr[]): LogicalNode {
  const keepLocal = (conjuncts: readonly Expr[]): Expr[] => {
    const [correlated, local] = partition(conjuncts, isCorrelated);
    for (const conjunct of correlated) pulled.push(conjunct);
    return local;
  };
  const pull = (child: LogicalNode): LogicalNode => pullUp(child, isCorrelated, pulled);
  if (node.kind === 'filter') return filtered(pull(node.child), keepLocal(node.conjuncts));
  if (node.kind === 'extend' || node.kind === 'sort') return { ...node, child: pull(node.child) };
  if (node.kind !== 'join') return node;
  if (node.type !== 'inner') return { ...node, left: pull(node.left) };
  return { ...node, left: pull(node.left), right: pull(node.right), conditions: keepLocal(node.conditions) };
}

function isCorrelatedAnywhere(node: LogicalNode, isCorrelated: (expr: Expr) => boolean): boolean {
  return (
    exprsOf(node).some(isCorrelated) || childrenOf(node).some((child) => isCorrelatedAnywhere(child, isCorrelated))
  );
}

/** Without the steps at the top that cannot change whether some row meets the conditions. */
function withoutTop(context: PlanContext, { right: node, conditions }: SubqueryJoin): SubqueryJoin {
  const below = (right: LogicalNode, computed: readonly Computed[] = []): SubqueryJoin =>
    withoutTop(context, { right, conditions: conditions.map((condition) => inline(context, condition, computed)) });
  if (node.kind === 'extend') return below(node.child, node.computed);
  if (node.kind === 'sort') return below(node.child);
  if (node.kind === 'limit' && conditions.length === 0) {
    if (!node.offset && node.limit?.kind === 'constant' && Number(node.limit.value) > 0) return below(node.child);
  }
  if (node.kind === 'aggregate' && node.keys.length > 0) {
    const isAggregate = (id: ColumnId): boolean => node.aggregates.some((aggregate) => aggregate.id === id);
    if (!conditions.some((condition) => readsAny(condition, isAggregate))) return below(node.child, node.keys);
  }
  return { right: node, conditions };
}

/** For `EXISTS (query)` or, with an operand, `operand IN (query)`. */
export function bindSubquery(binder: Binder, query: Query, scope: Scope, operand?: Expr): SubqueryJoin {
  const { context } = binder;
  const firstOwnId: ColumnId = context.columns.length;
  const isCorrelated = (expr: Expr): boolean => readsAny(expr, (id) => id < firstOwnId);
  const { node, columns } = binder.query(query, scope);
  if (operand && columns.length !== 1)
    throw context.error('BINDER', `IN needs a subquery of one column, not ${columns.length}`, query.at);
  const equality = operand && context.located(query.at, () => compare('=', operand, context.exprOf(columns[0].id)));
  const whole: SubqueryJoin = { right: node, conditions: equality ? [equality] : [] };
  // A list that is the same for every outer row is best computed, and made distinct, once.
  if (operand && !isCorrelatedAnywhere(node, isCorrelated)) return whole;
  const join = withoutTop(context, whole);
  const conditions = [...join.conditions];
  const right = pullUp(join.right, isCorrelated, conditions);
  if (!isCorrelatedAnywhere(right, isCorrelated)) return { right, conditions };
  const message = 'A subquery may use the columns of the query directly around it only in plain WHERE conditions';
  throw context.error('UNSUPPORTED', message, query.at);
}
