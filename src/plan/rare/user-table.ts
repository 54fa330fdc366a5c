import { castTo } from '../../expr/coercion.js';
import type { Expr } from '../../expr/expr.js';
import { checkSignature, parameterFor } from '../../functions/scalar/call.js';
import type { UserSource } from '../../functions/table/table-function.js';
import type { TableExpression } from '../../sql/ast.js';
import { inputOf } from '../bind/bind-from.js';
import type { Relation } from '../bind/scope.js';
import type { PlanContext } from '../plan-context.js';

/** The arguments are computed now, and the plan is not kept, since it has an input. */
export function bindUserTable(
  context: PlanContext,
  { parameters, open }: UserSource,
  { name: { text }, hasOrdinality, at }: TableExpression & { kind: 'function' },
  args: readonly Expr[],
): Relation {
  if (hasOrdinality) throw context.error('UNSUPPORTED', `Not supported: WITH ORDINALITY after ${text}.`, at);
  const values = context.located(at, () => {
    checkSignature(text, parameters.map(parameterFor), args);
    return args.map((arg, position) => context.constantOf(castTo(arg, parameters[position]), `An argument of ${text}`));
  });
  return inputOf(context, open(values), text.toLowerCase());
}
