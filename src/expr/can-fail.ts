import { castCanFail } from './cast.js';
import type { Expr } from './expr.js';
import { overloadOf } from './functions/table.js';

/** Whether evaluation could raise an error for some row, other than running out of memory. */
export function canFail(expr: Expr): boolean {
  if (expr.kind === 'cast' && !expr.orNull && castCanFail(expr.args[0].type, expr.type)) return true;
  if (expr.kind === 'call' && overloadOf(expr.name, expr.args).canFail?.(expr)) return true;
  return expr.args.some(canFail);
}
