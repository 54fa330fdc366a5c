import { typeText } from '../types/sql-type.js';
import type { Expr } from './expr.js';

function keyOfField(field: unknown): string {
  return typeof field === 'string' ? JSON.stringify(field) : Object.is(field, -0) ? '-0' : String(field);
}

/** Maps each computed part that occurs more than once in the expressions to its first occurrence. */
export function findRepeats(exprs: readonly Expr[]): Map<Expr, Expr> {
  const firsts = new Map<string, { readonly id: number; readonly expr: Expr }>();
  const repeats = new Map<Expr, Expr>();
  const identify = (expr: Expr): number => {
    const { type, args, ...fields } = expr;
    let key = `${typeText(type)} ${Object.values(fields).map(keyOfField)}`;
    for (const arg of args) key += ` ${identify(arg)}`;
    const first = firsts.get(key);
    if (first && args.length > 0) repeats.set(expr, first.expr).set(first.expr, first.expr);
    const id = first?.id ?? firsts.size;
    if (!first) firsts.set(key, { id, expr });
    return id;
  };
  for (const expr of exprs) if (expr.args.length > 0) identify(expr);
  return repeats;
}
