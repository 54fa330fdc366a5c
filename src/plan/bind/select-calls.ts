import type { Expr } from '../../expr/expr.js';
import type { Expression } from '../../sql/ast.js';
import type { WindowExpression } from '../../sql/window-ast.js';
import type { PlanContext } from '../plan-context.js';

export type Call = Expression & { kind: 'call' };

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
  return undefined;
}
