import type { Expr } from '../expr/expr.js';
import { exprKey } from '../expr/expr-key.js';
import { sameType } from '../types/sql-type.js';
import { describeIn } from './describe.js';
import type { ColumnId, Computed } from './logical.js';
import type { PlanContext } from './plan-context.js';

/** A name holds the names of the columns that it reads, so it could double with each subquery. */
const MAX_NAME_LENGTH = 200;

export function sameExpr(left: Expr, right: Expr): boolean {
  if (left.kind !== right.kind || !sameType(left.type, right.type)) return false;
  if (left.kind === 'call' && left.body) return exprKey(left) === exprKey(right);
  for (const key in left) {
    if (key !== 'type' && key !== 'args' && !Object.is(left[key as keyof Expr], right[key as keyof Expr])) return false;
  }
  return sameExprs(left.args, right.args);
}

export function sameExprs(left: readonly Expr[], right: readonly Expr[]): boolean {
  return left.length === right.length && left.every((expr, index) => sameExpr(expr, right[index]));
}

/** In a list up to this long, comparing with each expression costs less than making a key. */
const MAX_SEARCHED_COLUMNS = 64;

/** This remembers, for each longer list, where each expression is. */
const positions = new WeakMap<readonly Computed[], Map<string, number>>();

/** The columns that could hold the expression. If none does, it must be added next. */
function candidatesFor(computed: readonly Computed[], expr: Expr): readonly Computed[] {
  if (computed.length < MAX_SEARCHED_COLUMNS) return computed;
  const byKey = positions.get(computed) ?? new Map(computed.map((column, at) => [exprKey(column.expr), at]));
  const key = exprKey(expr);
  const position = byKey.get(key) ?? computed.length;
  positions.set(computed, byKey.set(key, position));
  return computed.slice(position, position + 1);
}

/** The column of `computed` that holds the expression, which is added if it is new. */
export function columnFor(context: PlanContext, computed: Computed[], expr: Expr): ColumnId {
  const known = candidatesFor(computed, expr).find((other) => sameExpr(other.expr, expr));
  return known ? known.id : copyOf(context, computed, expr);
}

/** Adds a column that holds the expression, even if another does. */
export function copyOf(context: PlanContext, computed: Computed[], expr: Expr): ColumnId {
  const text = describeIn(context, expr);
  const name = text.length > MAX_NAME_LENGTH ? `${text.slice(0, MAX_NAME_LENGTH)}...` : text;
  const id = context.addColumn({ name, type: expr.type, definition: expr });
  computed.push({ id, expr });
  return id;
}
