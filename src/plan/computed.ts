import type { Expr } from '../expr/expr.js';
import { sameType } from '../types/sql-type.js';
import { describeIn } from './describe.js';
import type { ColumnId, Computed } from './logical.js';
import type { PlanContext } from './plan-context.js';

export function sameExpr(left: Expr, right: Expr): boolean {
  if (left.kind !== right.kind || !sameType(left.type, right.type)) return false;
  const { type: _, args, ...details } = left;
  const sameDetails = Object.entries(details).every(([key, value]) => Object.is(value, right[key as keyof Expr]));
  return sameDetails && sameExprs(args, right.args);
}

export function sameExprs(left: readonly Expr[], right: readonly Expr[]): boolean {
  return left.length === right.length && left.every((expr, index) => sameExpr(expr, right[index]));
}

/** The column of `computed` that holds the expression, which is added if it is new. */
export function columnFor(context: PlanContext, computed: Computed[], expr: Expr): ColumnId {
  const known = computed.find((other) => sameExpr(other.expr, expr));
  if (known) return known.id;
  const id = context.addColumn({ name: describeIn(context, expr), type: expr.type });
  computed.push({ id, expr });
  return id;
}
