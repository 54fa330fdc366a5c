import { castCanFail } from '../expr/cast.js';
import type { Expr } from '../expr/expr.js';
import { BUILT_INS } from './catalog.js';
import { scalarOverloadOf } from './scalar/call.js';

/** Whether evaluation could raise an error for some row, other than running out of memory. */
export function canFail(expr: Expr): boolean {
  if (expr.kind === 'cast' && !expr.orNull && castCanFail(expr.args[0].type, expr.type)) return true;
  if (expr.kind === 'call' && (scalarOverloadOf(expr).canFail?.(expr) || (expr.body && canFail(expr.body))))
    return true;
  return expr.args.some(canFail);
}

/** Whether the call is NULL wherever one of its arguments is. */
export function isStrict({ name }: Expr & { kind: 'call' }): boolean {
  return BUILT_INS.get('scalar', name).isStrict;
}
