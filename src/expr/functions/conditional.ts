import { BOOLEAN, typeText, VARCHAR } from '../../types/sql-type.js';
import { runComparison } from '../comparison.js';
import { caseWhen, coalesce, extreme, nullIf } from '../conditions.js';
import { constantExpr, type Expr } from '../expr.js';
import { Invocation } from '../invocation.js';
import type { FunctionGroup } from './overload.js';

function bindTypeOf([{ type }]: readonly Expr[]): Expr {
  return constantExpr(type.name === 'NULL' ? '"NULL"' : typeText(type), VARCHAR);
}

/** `BETWEEN` as one call, for an operand that must not be computed twice. */
export const WITHIN = 'is between';

function runWithin(call: Invocation): void {
  const { kernels, expr, args, count, out, scratch } = call;
  const [operand, low, high] = args;
  const below = new Invocation(expr, [operand, high], count, scratch);
  runComparison('<=', below);
  const above = new Invocation(expr, [operand, low], count, scratch);
  runComparison('>=', above);
  kernels.copyBytes(out, above.out, count * 4);
  kernels.foldOperand(0, below.out, 0, 0, count, out, 0);
}

export const CONDITIONAL: FunctionGroup = {
  coalesce: [{ parameters: ['ANY'], isVariadic: true, result: coalesce }],
  greatest: [{ parameters: ['ANY'], isVariadic: true, result: (args) => extreme('greatest', args) }],
  least: [{ parameters: ['ANY'], isVariadic: true, result: (args) => extreme('least', args) }],
  ifnull: [{ parameters: ['ANY', 'ANY'], result: coalesce }],
  nullif: [{ parameters: ['ANY', 'ANY'], result: ([value, unwanted]) => nullIf(value, unwanted) }],
  if: [{ parameters: ['ANY', 'ANY', 'ANY'], result: ([when, result, other]) => caseWhen([{ when, result }], other) }],
  typeof: [{ parameters: ['ANY'], result: bindTypeOf }],
  [WITHIN]: [{ parameters: ['ANY', 'ANY', 'ANY'], result: BOOLEAN, run: runWithin }],
};
