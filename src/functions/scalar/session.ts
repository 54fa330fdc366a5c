// Functions whose values the session gives when a statement is bound.

import { constantExpr, type Expr } from '../../expr/expr.js';
import { NULL_TYPE } from '../../types/sql-type.js';
import { doc } from '../entry.js';
import { LENIENT, type ScalarFunction, type ScalarOverload, type ScalarParameter, scalar } from './scalar-function.js';
import type { SessionFacts } from './session-facts.js';

export function ofSession(
  parameters: readonly ScalarParameter[],
  result: (session: SessionFacts, args: readonly Expr[], name: string) => Expr,
): ScalarOverload {
  return { parameters, result: (args, name, { session }) => result(session as SessionFacts, args, name) };
}

export const SESSION_FUNCTIONS: readonly ScalarFunction[] = [
  scalar(
    'getvariable',
    doc('The value that `SET VARIABLE` gave the name, or NULL.', "getvariable('unset') IS NULL"),
    [
      ofSession(['VARCHAR'], (session, [name]) => {
        const found = session.variable(String(session.constantOf(name, 'The name of a variable')));
        return constantExpr(found ? found.value : null, found?.type ?? NULL_TYPE);
      }),
    ],
    LENIENT,
  ),
];
