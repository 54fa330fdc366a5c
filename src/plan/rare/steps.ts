// What the rewrites of this folder are put together from.

import { constantExpr, type Expr, hasParameter } from '../../expr/expr.js';
import type { Call, Expression, Select, SelectItem } from '../../sql/ast.js';
import { isSubquery, nodesOf } from '../../sql/rewrite-tree.js';
import { NULL_TYPE } from '../../types/sql-type.js';
import type { Rows, Value } from '../../types/value.js';
import type { Binder } from '../bind/binder.js';
import { type NamedColumn, type OuterScope, type Relation, Scope } from '../bind/scope.js';
import { SelectBinder } from '../bind/select-binder.js';
import { Windows } from '../bind/windows.js';
import type { LogicalNode } from '../logical.js';
import type { PlanContext } from '../plan-context.js';
import { planResult } from '../plan-into.js';
import { isCorrelated } from '../properties/columns.js';

export function callOf(name: string, args: Expression[], at: number): Call {
  return { kind: 'call', name, args, distinct: false, star: false, at };
}

export function textOf(value: string, at: number): Expression {
  return { kind: 'string', value, at };
}

/** Stands for this very column, whatever else has its name. */
export function referenceTo({ name, id }: NamedColumn, at: number): Expression {
  return { kind: 'column', name: { text: name, at }, id, at };
}

export function itemOf(expression: Expression, name: string): SelectItem & { kind: 'expression' } {
  return { kind: 'expression', expression, alias: { text: name, at: expression.at }, text: name };
}

/** Binds a `SELECT` over rows that are bound already. */
export function selectFrom(
  binder: Binder,
  from: Relation,
  clauses: Pick<Select, 'items' | 'at'> & Partial<Select>,
  outer?: OuterScope,
): Relation | undefined {
  const select: Select = { kind: 'select', distinct: false, groupBy: [], orderBy: [], ...clauses };
  return SelectBinder.over(from, binder, select, outer)?.bind();
}

/** The columns that the expressions name, as a whole or by a field. */
export function columnsNamedIn(
  context: PlanContext,
  expressions: readonly Expression[],
  { columns }: Relation,
): NamedColumn[] {
  const scope = new Scope(context, columns);
  return nodesOf(expressions, isSubquery).flatMap((node) => {
    if (node.kind !== 'column') return [];
    return (
      (node.id === undefined ? scope.findOwn(node.table, node.name) : columns.find(({ id }) => id === node.id)) ?? []
    );
  });
}

/** The value of a constant on which the plan itself depends. With a parameter in it, the plan is for this run alone. */
export function valueNow(context: PlanContext, expr: Expr, at?: number): Value {
  context.readsCatalog ||= hasParameter(expr);
  const value = at === undefined ? context.compute(expr) : context.located(at, () => context.compute(expr));
  context.onConstant?.(value);
  return value;
}

/** The rows of a query on which the plan itself depends. The plan is then for this run alone. */
export function fetchRows(context: PlanContext, relation: Relation, purpose: string, at: number): Rows | undefined {
  if (isCorrelated(relation.node))
    throw context.error('UNSUPPORTED', `${purpose} cannot use the columns of an outer query`, at);
  context.readsCatalog = true;
  const rows = context.request.fetched?.[context.fetchCount++];
  return rows ?? context.lack({ kind: 'rows', query: planResult(context, relation) });
}

/** The rows with a column that holds a window function over all of them. */
export function overAllRows(
  context: PlanContext,
  node: LogicalNode,
  name: string,
  at: number,
): { node: LogicalNode; number: Expr } {
  const windows = new Windows(context, []);
  const over = { partitionBy: [], orderBy: [], at };
  const number = windows.add({ kind: 'window', call: callOf(name, [], at), over, at }, () =>
    constantExpr(null, NULL_TYPE),
  );
  return { node: windows.over(node, (expr) => expr), number };
}

/** The rows with their numbers, from 1. */
export function numbered(context: PlanContext, node: LogicalNode, at: number): { node: LogicalNode; number: Expr } {
  return overAllRows(context, node, 'row_number', at);
}
