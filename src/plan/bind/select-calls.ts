import type { Expr } from '../../expr/expr.js';
import type { Call, WindowExpression } from '../../sql/ast.js';
import type { PlanContext } from '../plan-context.js';

/** Binds the calls that become steps of their `SELECT`. What a clause leaves out is an error there. */
export interface SelectCalls {
  window?(node: WindowExpression): Expr;
  unnest?(node: Call): Expr;
  grouping?(node: Call): Expr;
}

/** Gives nothing for any other call. */
export function bindSelectCall(
  context: PlanContext,
  clause: SelectCalls & { readonly name: string },
  node: Call | WindowExpression,
): Expr | undefined {
  const allowed = (what: string, expr: Expr | undefined): Expr => {
    if (!expr) throw context.error('BINDER', `${what} is not allowed in ${clause.name}`, node.at);
    return expr;
  };
  if (node.kind === 'window') return allowed('A window function', clause.window?.(node));
  const { name, distinct, star, at } = node;
  const { functions } = context.request;
  const step = functions.find('step', name)?.step;
  if (step) {
    if (distinct || star || node.filter || node.orderBy)
      throw context.error('BINDER', `${name} is no aggregate, and takes only plain arguments`, at);
    return allowed(name, clause[step]?.(node));
  }
  if (functions.find('window', name) && !functions.find('aggregate', name))
    throw context.error('BINDER', `The window function ${name} needs OVER`, at);
  return undefined;
}
