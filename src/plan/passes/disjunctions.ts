import { type Expr, isRowIndependent } from '../../expr/expr.js';
import { exprKey } from '../../expr/expr-key.js';
import { canFail } from '../../functions/properties.js';
import { type ColumnId, conjunctsOf, readsAny, readsOnly } from '../logical.js';
import { combine } from './simplify.js';

/** `(a AND b) OR (a AND c)` as the conjuncts `a` and `b OR c`. */
export function withCommonTermsOut(conjunct: Expr): readonly Expr[] {
  if (conjunct.kind !== 'or' || !conjunct.args.some(({ kind }) => kind === 'and')) return [conjunct];
  const branches = conjunct.args.map((branch) => new Map(conjunctsOf(branch).map((term) => [exprKey(term), term])));
  const common = [...branches[0]].filter(([key, term]) => branches.every((terms) => terms.has(key)) && !canFail(term));
  if (common.length === 0) return [conjunct];
  const terms = common.flatMap(([, term]) => withCommonTermsOut(term));
  // A common term may be what guards one that can fail, so then the OR stays whole.
  if (canFail(conjunct)) return [...terms, conjunct];
  for (const branch of branches) for (const [key] of common) branch.delete(key);
  const rests = branches.map((branch) => combine('and', [...branch.values()]));
  return [...terms, ...conjunctsOf(combine('or', rests))];
}

/** A condition on these columns alone that is true wherever the expression is, and cannot fail. */
function weakened(expr: Expr, ids: ReadonlySet<ColumnId>): Expr {
  if (expr.kind !== 'and' && expr.kind !== 'or')
    return readsOnly(expr, ids) && !canFail(expr) ? expr : combine('and', []);
  const operands = expr.args.map((arg) => weakened(arg, ids));
  return combine(expr.kind, operands);
}

/** What the ORs among conjuncts that span several inputs say about the input with these columns. */
export function impliedFilters(conjuncts: readonly Expr[], ids: ReadonlySet<ColumnId>): Expr[] {
  return conjuncts
    .filter((conjunct) => conjunct.kind === 'or' && readsAny(conjunct, (id) => ids.has(id)))
    .flatMap((conjunct) => conjunctsOf(weakened(conjunct, ids)))
    .filter((implied) => !isRowIndependent(implied));
}
