import type { Expr } from '../../expr/expr.js';

function exactly(_: string, value: unknown): unknown {
  if (Object.is(value, -0)) return '-0';
  return typeof value === 'number' || typeof value === 'bigint' ? String(value) : value;
}

/** Expressions with the same key are the same, so a map finds repeats among thousands without comparing each pair. */
export function exprKey(expr: Expr): string {
  return expr.kind === 'column' ? String(expr.index) : JSON.stringify(expr, exactly);
}
