import type { Expr } from '../expr/expr.js';
import { nodeKey } from '../expr/expr-key.js';

/** A prepared statement compiles the same list for each execution. */
const known = new WeakMap<readonly Expr[], Map<Expr, Expr>>();

/** Maps each computed part that occurs more than once in the expressions to its first occurrence. */
export function findRepeats(exprs: readonly Expr[]): ReadonlyMap<Expr, Expr> {
  const found = known.get(exprs);
  if (found) return found;
  const firsts = new Map<string, { readonly id: number; readonly expr: Expr }>();
  const repeats = new Map<Expr, Expr>();
  const identify = (expr: Expr): number => {
    let key = nodeKey(expr);
    for (const arg of expr.args) key += ` ${identify(arg)}`;
    const first = firsts.get(key);
    if (first && expr.args.length > 0) repeats.set(expr, first.expr).set(first.expr, first.expr);
    const id = first?.id ?? firsts.size;
    if (!first) firsts.set(key, { id, expr });
    return id;
  };
  for (const expr of exprs) if (expr.args.length > 0) identify(expr);
  known.set(exprs, repeats);
  return repeats;
}
