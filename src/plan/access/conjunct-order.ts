import type { Expr } from '../../expr/expr.js';
import { canFail } from '../../functions/properties.js';
import { partition } from '../partition.js';

/** Those that can raise an error go last and keep their order, so that whatever guards one has been applied before it. */
export function inEvaluationOrder(conjuncts: readonly Expr[]): Expr[] {
  const [risky, safe] = partition(conjuncts, canFail);
  return [...safe, ...risky];
}
