import { BOOLEAN, NULL_TYPE } from '../types/sql-type.js';
import { castTo, unify, unifyForComparison } from './coercion.js';
import { type Comparison, constantExpr, type Expr } from './expr.js';

export function asCondition(expr: Expr): Expr {
  return castTo(expr, BOOLEAN);
}

export function compare(operator: Comparison, left: Expr, right: Expr): Expr {
  const isOrdering = operator === '<' || operator === '<=' || operator === '>' || operator === '>=';
  return { kind: 'compare', operator, type: BOOLEAN, args: unifyForComparison([left, right], !isOrdering) };
}

export function inList(operand: Expr, list: readonly Expr[]): Expr {
  return { kind: 'in', type: BOOLEAN, args: unifyForComparison([operand, ...list], true) };
}

/** Of no operands, AND is true and OR is false. */
export function conjunction(kind: 'and' | 'or', operands: readonly Expr[]): Expr {
  const args = operands.flatMap((operand) => (operand.kind === kind ? operand.args : asCondition(operand)));
  if (args.length === 0) return constantExpr(kind === 'and' ? 1 : 0, BOOLEAN);
  return args.length === 1 ? args[0] : { kind, type: BOOLEAN, args };
}

export function not(expr: Expr): Expr {
  return { kind: 'not', type: BOOLEAN, args: [asCondition(expr)] };
}

export function isNull(expr: Expr): Expr {
  return { kind: 'isNull', type: BOOLEAN, args: [expr] };
}

export interface CaseBranch {
  readonly when: Expr;
  readonly result: Expr;
}

export function caseWhen(branches: readonly CaseBranch[], otherwise: Expr = constantExpr(null, NULL_TYPE)): Expr {
  // The order decides which literals adapt, and DuckDB starts with ELSE.
  const [fallback, ...results] = unify([otherwise, ...branches.map(({ result }) => result)], 'CASE');
  const args = branches.flatMap(({ when }, index) => [asCondition(when), results[index]]);
  return { kind: 'case', type: fallback.type, args: [...args, fallback] };
}

export function coalesce(operands: readonly Expr[]): Expr {
  const args = unify(operands, 'coalesce');
  return args.length === 1 ? args[0] : { kind: 'coalesce', type: args[0].type, args };
}

export function nullIf(value: Expr, unwanted: Expr): Expr {
  return caseWhen([{ when: compare('=', value, unwanted), result: constantExpr(null, NULL_TYPE) }], value);
}
