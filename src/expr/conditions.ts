import { BOOLEAN, NULL_TYPE } from '../types/sql-type.js';
import type { Comparison } from '../wasm/vector-operations.js';
import { castTo, unify, unifyForComparison } from './coercion.js';
import { constantExpr, type Expr } from './expr.js';
import { equalityKey, sortKey } from './ordering.js';
import { roundedBounds } from './rounded-bounds.js';

export function asCondition(expr: Expr): Expr {
  return castTo(expr, BOOLEAN);
}

const MIRRORED: Partial<Record<Comparison, Comparison>> = { '<': '>', '<=': '>=', '>': '<', '>=': '<=' };

function compareWithRounded(operator: Comparison, column: Expr, value: Expr): Expr | undefined {
  const bounds = operator.startsWith('IS') ? undefined : roundedBounds(column, value);
  if (!bounds) return undefined;
  const [below, above] = bounds;
  const test = (by: Comparison, bound: Expr): Expr => compare(by, column, bound);
  // Where the two bounds differ, no value of the column is equal.
  if (operator === '=') return conjunction('and', [test('=', below), test('>=', above)]);
  if (operator === '<>') return conjunction('or', [test('<>', below), test('<', above)]);
  return test(operator, operator === '<' || operator === '>=' ? above : below);
}

export function compare(operator: Comparison, left: Expr, right: Expr): Expr {
  const rounded =
    compareWithRounded(operator, left, right) ?? compareWithRounded(MIRRORED[operator] ?? operator, right, left);
  if (rounded) return rounded;
  const isOrdering = operator in MIRRORED;
  const args = unifyForComparison([left, right], !isOrdering).map(isOrdering ? sortKey : equalityKey);
  return { kind: 'compare', operator, type: BOOLEAN, args };
}

export function inList(operand: Expr, list: readonly Expr[]): Expr {
  return { kind: 'in', type: BOOLEAN, args: unifyForComparison([operand, ...list], true).map(equalityKey) };
}

/** With no operands, AND is true and OR is false. */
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

export function unlessNull(tested: Expr, result: Expr): Expr {
  return caseWhen([{ when: not(isNull(tested)), result }]);
}
