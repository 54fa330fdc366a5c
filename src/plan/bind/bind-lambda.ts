import type { Expr } from '../../expr/expr.js';
import { bindScalarCall } from '../../functions/scalar/call.js';
import type { Lambda, LambdaUse, ScalarFunction } from '../../functions/scalar/scalar-function.js';
import type { Expression } from '../../sql/ast.js';
import { MorselError } from '../../types/errors.js';
import type { SqlType } from '../../types/sql-type.js';
import type { PlanContext } from '../plan-context.js';
import type { Clause } from './clause.js';
import { sameName } from './scope.js';

/** Binds a call whose second argument is a lambda. Its parameters are columns that only its body can name. */
export function bindLambdaCall(
  context: PlanContext,
  clause: Clause,
  scalar: ScalarFunction,
  name: string,
  given: readonly Expression[],
  bind: (expression: Expression, clause: Clause) => Expr,
): Expr {
  const [first, lambda, ...others] = given;
  const use = scalar.lambda as LambdaUse;
  if (lambda?.kind !== 'lambda' || others.length >= use.maxArguments)
    throw new MorselError('BINDER', `${name} takes a list and a lambda, as in ${name}(list, lambda x: ...)`);
  if (lambda.hasArrow && context.request.settings.lambda_syntax === 'disable_single_arrow')
    throw context.error('BINDER', 'The setting lambda_syntax allows only the form lambda x: ...', lambda.at);
  const args = [first, ...others].map((arg) => bind(arg, clause));
  const types = use.parameters(args, name);
  const names = lambda.parameters.map(({ text }) => text);
  const { minParameters = 1 } = use;
  if (
    names.length < minParameters ||
    names.length > types.length ||
    names.some((text, at) => names.findIndex((other) => sameName(other, text)) < at)
  )
    throw context.error(
      'BINDER',
      `The lambda of ${name} takes ${minParameters} to ${types.length} parameters, whose names differ`,
      lambda.at,
    );
  const bindLambda = (parameterTypes: readonly SqlType[]): Lambda => {
    const parameters = parameterTypes.map((type, position) =>
      context.addColumn({ name: names[position] ?? 'unused', type }),
    );
    const inner: Clause = {
      ...clause,
      name: 'a lambda',
      subqueries: undefined,
      unnest: undefined,
      column(reference) {
        const position = reference.table ? -1 : names.findIndex((text) => sameName(text, reference.name.text));
        return position < 0 ? clause.column?.(reference) : context.exprOf(parameters[position]);
      },
    };
    return { parameters, body: bind(lambda.body, inner) };
  };
  return bindScalarCall(scalar, name, args, { lambda: bindLambda(types), bindLambda });
}
