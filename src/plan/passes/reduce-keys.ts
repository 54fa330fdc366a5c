import type { Expr } from '../../expr/expr.js';
import { columnsOf, isVolatile, replaceColumns } from '../../expr/expr.js';
import { aggregateCall } from '../../functions/aggregate/bind-call.js';
import { collationOf, isStruct, widthOf } from '../../types/sql-type.js';
import { columnFor } from '../computed.js';
import { Grouping } from '../grouping.js';
import type { ColumnId } from '../logical.js';
import {
  type AggregateNode,
  type Computed,
  extended,
  filtered,
  type LogicalNode,
  mapChildren,
  readsOnly,
  type SortNode,
} from '../logical.js';
import type { PlanContext } from '../plan-context.js';
import { outputOf } from '../properties/columns.js';
import { canDetermine, determinedIn } from '../properties/keys.js';
import { isSortedBy } from '../properties/order.js';

/** The search is quadratic in the number of keys. */
const MAX_KEYS = 256;

/**
 * Drops each grouping key that the others determine, and computes it for each group afterwards, from the keys that stay
 * and from `any_value` of other columns. One key always stays, since an aggregate without keys gives a row for no input.
 */
function reduceGrouping(context: PlanContext, node: AggregateNode): LogicalNode {
  const determinedBy = determinedIn(context, node.child);
  let { keys } = node;
  const carried: Computed[] = [];
  // Among keys that determine each other, the narrowest stays.
  for (const key of keys.toSorted((left, right) => widthOf(left.expr.type) - widthOf(right.expr.type)).reverse()) {
    const others = keys.filter((other) => other !== key);
    const determined = determinedBy(others.flatMap(({ expr }) => (expr.kind === 'column' ? expr.index : [])));
    const isKnown = (id: number): boolean =>
      determined.has(id) && (key.expr.kind === 'column' || canDetermine(context, id));
    if (others.length === 0 || isVolatile(key.expr) || ![...columnsOf(key.expr)].every(isKnown)) continue;
    keys = others;
    carried.unshift(key);
  }
  if (carried.length === 0) return node;
  const grouping = new Grouping(context);
  grouping.aggregates.push(...node.aggregates);
  const inGroup = (id: ColumnId): Expr => {
    const key = keys.find(({ expr }) => expr.kind === 'column' && expr.index === id);
    return key
      ? context.exprOf(key.id)
      : grouping.addAggregate(aggregateCall('any_value', [context.exprOf(id)], false));
  };
  const computed = carried.map(({ id, expr }) => ({ id, expr: replaceColumns(expr, inGroup) }));
  return extended({ ...node, keys, aggregates: grouping.aggregates }, computed);
}

/** Groups by the fields of a struct that is built as a key, and builds it for each group instead of each row. */
function withoutBuiltKeys(context: PlanContext, node: AggregateNode): LogicalNode | undefined {
  // The parts of a nested value are compared by their bytes.
  const isBuilt = ({ kind, type, args }: Expr): boolean =>
    kind === 'pack' && isStruct(type) && args.length > 0 && !args.some((field) => collationOf(field.type));
  const built = node.keys.filter(({ expr }) => isBuilt(expr));
  if (built.length === 0) return undefined;
  const keys = node.keys.filter(({ expr }) => !isBuilt(expr));
  const fromKeys = (expr: Expr): Expr =>
    isBuilt(expr) ? { ...expr, args: expr.args.map(fromKeys) } : context.exprOf(columnFor(context, keys, expr));
  const computed = built.map(({ id, expr }) => ({ id, expr: fromKeys(expr) }));
  return extended({ ...node, keys }, computed);
}

/** A sort key that the keys before it determine breaks no tie. */
function reduceSort(context: PlanContext, node: SortNode): LogicalNode {
  const determinedBy = determinedIn(context, node.child);
  const ids = node.keys.map(({ id }) => id);
  const keys = node.keys.filter(({ id }, position) => !determinedBy(ids.slice(0, position)).has(id));
  return keys.length === 0 || isSortedBy(node.child, keys) ? node.child : { ...node, keys };
}

/** Drops the grouping and sorting keys that make no difference, and the sorts of rows that are in order already. */
export function reduceKeys(context: PlanContext, root: LogicalNode): LogicalNode {
  const node = mapChildren(root, (child) => reduceKeys(context, child));
  // A HAVING clause comes before the dropped keys are computed.
  if (
    node.kind === 'filter' &&
    root.kind === 'filter' &&
    root.child.kind === 'aggregate' &&
    node.child.kind === 'extend'
  ) {
    const { child, computed } = node.child;
    const ids = outputOf(child);
    if (node.conjuncts.every((conjunct) => readsOnly(conjunct, ids)))
      return extended(filtered(child, node.conjuncts), computed);
  }
  if (!('keys' in node) || node.keys.length > MAX_KEYS) return node;
  if (node.kind === 'sort') return reduceSort(context, node);
  return withoutBuiltKeys(context, node) ?? (node.keys.length > 1 ? reduceGrouping(context, node) : node);
}
