import { tryConstantValue } from '../../evaluation/evaluate.js';
import { conjunction, not } from '../../expr/conditions.js';
import { constantExpr, type Expr, isRowIndependent, isVolatileCall } from '../../expr/expr.js';
import { exprKey } from '../../expr/expr-key.js';
import { canFail, isStrict } from '../../functions/properties.js';
import { BOOLEAN, isNested } from '../../types/sql-type.js';
import type { Value } from '../../types/value.js';
import type { Comparison } from '../../wasm/vector-operations.js';
import type { PlanContext } from '../plan-context.js';

/** These opposites hold for DOUBLE too, since NaN is the greatest value and equals itself. */
const OPPOSITES: Readonly<Record<Comparison, Comparison>> = {
  '=': '<>',
  '<>': '=',
  '<': '>=',
  '<=': '>',
  '>': '<=',
  '>=': '<',
  'IS DISTINCT FROM': 'IS NOT DISTINCT FROM',
  'IS NOT DISTINCT FROM': 'IS DISTINCT FROM',
};

export function isConstant(expr: Expr, value: Value): boolean {
  return expr.kind === 'constant' && expr.value === value;
}

function isWrittenOut(expr: Expr): boolean {
  return expr.kind === 'constant' || (expr.kind === 'pack' && expr.args.every(isWrittenOut));
}

/** Folds a constant. One that fails stays as it is, so that its error is raised only if a row reaches it. */
function fold(context: PlanContext, expr: Expr): Expr {
  const value = tryConstantValue(expr, { heap: context.request.heap, arena: context.arena, parameters: [] });
  if (value === undefined) return expr;
  context.onConstant?.(value);
  return constantExpr(value, expr.type);
}

/** An equality or an IN list as its operand and then its items, if the items are the same in every row. */
function asList(expr: Expr): readonly Expr[] | undefined {
  if (expr.kind !== 'in' && (expr.kind !== 'compare' || expr.operator !== '=')) return undefined;
  const args = expr.kind === 'compare' && isRowIndependent(expr.args[0]) ? expr.args.toReversed() : expr.args;
  return args.every((arg, index) => isRowIndependent(arg) === index > 0) && !canFail(expr) ? args : undefined;
}

/** Among the operands of an OR, the equalities on one expression become one list, in the place of the first. */
function mergeLists(operands: readonly Expr[]): Expr[] {
  const merged: Expr[] = [];
  const lists = new Map<string, { position: number; args: Expr[] }>();
  for (const operand of operands) {
    const args = asList(operand);
    const list = args && lists.get(exprKey(args[0]));
    if (list) {
      for (const item of args.slice(1)) list.args.push(item);
      merged[list.position] = { kind: 'in', type: BOOLEAN, args: list.args };
    } else {
      if (args) lists.set(exprKey(args[0]), { position: merged.length, args: [...args] });
      merged.push(operand);
    }
  }
  return merged;
}

/** The AND or OR of operands that are simple already. */
export function combine(kind: 'and' | 'or', operands: readonly Expr[]): Expr {
  const decisive = kind === 'and' ? 0 : 1;
  const flat = operands.flatMap((operand) => (operand.kind === kind ? operand.args : operand));
  const open = flat.filter((operand) => !isConstant(operand, 1 - decisive));
  return (
    open.find((operand) => isConstant(operand, decisive)) ?? conjunction(kind, kind === 'or' ? mergeLists(open) : open)
  );
}

function negate(expr: Expr): Expr {
  if (expr.kind === 'not') return expr.args[0];
  if (expr.kind === 'compare') return { ...expr, operator: OPPOSITES[expr.operator] };
  if (expr.kind === 'and' || expr.kind === 'or')
    return combine(expr.kind === 'and' ? 'or' : 'and', expr.args.map(negate));
  return not(expr);
}

function withoutDeadBranches(expr: Expr): Expr {
  const args: Expr[] = [];
  let at = 0;
  for (; at < expr.args.length - 1 && !isConstant(expr.args[at], 1); at += 2) {
    if (expr.args[at].kind !== 'constant') args.push(expr.args[at], expr.args[at + 1]);
  }
  const otherwise = expr.args[Math.min(at + 1, expr.args.length - 1)];
  return args.length === 0 ? otherwise : { ...expr, args: [...args, otherwise] };
}

/** Simplifies an expression whose arguments are simple already. */
function simplifyTop(context: PlanContext, expr: Expr): Expr {
  const { args } = expr;
  // A nested value stays as it is written, since evaluation computes it only once anyway.
  if (args.every(isWrittenOut) && !isNested(expr.type) && !isVolatileCall(expr)) return fold(context, expr);
  switch (expr.kind) {
    case 'and':
    case 'or':
      return combine(expr.kind, args);
    case 'not':
      return negate(args[0]);
    case 'compare': {
      const isNull = !expr.operator.startsWith('IS') && args.some((arg) => isConstant(arg, null));
      return isNull ? constantExpr(null, BOOLEAN) : expr;
    }
    // As in DuckDB, the other arguments are then not computed, and so cannot fail.
    case 'call':
      return args.some((arg) => isConstant(arg, null)) && isStrict(expr) ? constantExpr(null, expr.type) : expr;
    case 'in':
      return isConstant(args[0], null) ? constantExpr(null, BOOLEAN) : expr;
    case 'case':
      return withoutDeadBranches(expr);
    case 'field':
      return args[0].kind === 'pack' ? args[0].args[expr.position] : expr;
    case 'pack':
    case 'column':
    case 'constant':
    case 'parameter':
    case 'cast':
    case 'isNull':
    case 'coalesce':
      return expr;
  }
}

/** The same value in every row, with constants folded. Parameters stay, since a plan is run again with others. */
export function simplify(context: PlanContext, expr: Expr): Expr {
  if (expr.args.length === 0) return expr;
  // One small stack frame for each level, since a chain of operators may be a thousand deep.
  const args: Expr[] = [];
  for (const arg of expr.args) args.push(simplify(context, arg));
  return simplifyTop(context, { ...expr, args });
}
