import { castTo } from '../../../expr/coercion.js';
import type { Expr } from '../../../expr/expr.js';
import { sortKey } from '../../../expr/ordering.js';
import { commonCollated, withCollation } from '../../../types/collation.js';
import { isPlainText, sameType, VARCHAR } from '../../../types/sql-type.js';
import { internalScalar, type ScalarFunction } from '../scalar-function.js';

/** Binds a call whose arguments may have a collation. A search heeds it, and a text that results has it too. */
export function withCollatedArguments(
  entry: ScalarFunction,
  args: readonly Expr[],
  bind: (args: readonly Expr[]) => Expr,
): Expr {
  const type = entry === COLLATE ? undefined : commonCollated(args.map((arg) => arg.type));
  if (!type) return bind(args);
  const isText = (arg: Expr): boolean => isPlainText(arg.type);
  if (entry.heedsCollation && args.every(isText)) return bind(args.map((arg) => sortKey(castTo(arg, type))));
  const result = bind(args);
  return sameType(result.type, VARCHAR) ? castTo(result, type) : result;
}

/** `text COLLATE name`, of which the parser makes the name a literal. */
export const COLLATE: ScalarFunction = internalScalar('with collation', [
  {
    parameters: ['ANY', 'VARCHAR'],
    result: ([text, name]) => castTo(text, withCollation(text.type, String((name as { value?: unknown }).value))),
  },
]);
