import { compare } from '../../expr/build.js';
import type { Expr } from '../../expr/expr.js';
import type { Query } from '../../sql/ast.js';
import { type ColumnId, childrenOf, exprsOf, filtered, type LogicalNode, readsAny } from '../logical.js';
import { partition } from '../partition.js';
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

/** Without the steps at the top that cannot change whether there is a row. */
function existenceOf(node: LogicalNode): LogicalNode {
  if (node.kind === 'extend' || node.kind === 'sort') return existenceOf(node.child);
  const keepsARow =
    node.kind === 'limit' && !node.offset && node.limit?.kind === 'constant' && Number(node.limit.value) > 0;
  const isDistinct = node.kind === 'aggregate' && node.keys.length > 0;
  return keepsARow || isDistinct ? existenceOf(node.child) : node;
}

/** For `EXISTS (query)` or, with an operand, `operand IN (query)`. */
export function bindSubquery(binder: Binder, query: Query, scope: Scope, operand?: Expr): SubqueryJoin {
  const { context } = binder;
  const firstOwnId: ColumnId = context.columns.length;
  const isCorrelated = (expr: Expr): boolean => readsAny(expr, (id) => id < firstOwnId);
  const { node, columns } = binder.query(query, scope);
  const conditions: Expr[] = [];
  if (operand) {
    if (columns.length !== 1)
      throw context.error('BINDER', `IN needs a subquery of one column, not ${columns.length}`, query.at);
    conditions.push(context.located(query.at, () => compare('=', operand, context.exprOf(columns[0].id))));
  }
  const right = pullUp(operand ? node : existenceOf(node), isCorrelated, conditions);
  if (!isCorrelatedAnywhere(right, isCorrelated)) return { right, conditions };
  const message = 'A subquery may use the columns of the query directly around it only in plain WHERE conditions';
  throw context.error('UNSUPPORTED', message, query.at);
}
