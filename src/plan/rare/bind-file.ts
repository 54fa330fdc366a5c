// A file's path and options may be expressions, such as a macro's parameter or a variable.

import { constantExpr, type Expr } from '../../expr/expr.js';
import type { Expression, FileOption, FileReference, OptionValue } from '../../sql/ast.js';
import { MorselError } from '../../types/errors.js';
import { isBoolean, isInteger, isList, isStruct, isText, type SqlType, VARCHAR } from '../../types/sql-type.js';
import type { Value } from '../../types/value.js';
import { ExpressionBinder, isKeywordCall } from '../bind/expression-binder.js';
import { Scope } from '../bind/scope.js';
import type { PlanContext } from '../plan-context.js';

/** As in DuckDB, a bare name in the arguments of a table function is a string. */
export function bindWithNamesAsText(context: PlanContext, name: string, expression: Expression): Expr {
  const column = ({ table, name }: Expression & { kind: 'column' }): Expr | undefined =>
    isKeywordCall(context, name.text.toLowerCase())
      ? undefined
      : constantExpr([table?.schema, table?.text, name.text].filter(Boolean).join('.'), VARCHAR);
  return new ExpressionBinder(context, new Scope(context, []), { name, column }).bind(expression);
}

function plainOf(type: SqlType, value: Value): string | number | boolean {
  if (value === null || !(isText(type) || isBoolean(type) || isInteger(type)))
    throw new MorselError('BINDER', 'The path and the options of a file must be strings, whole numbers or booleans');
  return isText(type) ? String(value) : isBoolean(type) ? Boolean(value) : Number(value);
}

function optionOf(context: PlanContext, expression: Expression): OptionValue {
  return context.located(expression.at, () => {
    const expr = bindWithNamesAsText(context, 'the arguments of a reader of files', expression);
    const { type } = expr;
    const value = context.constantOf(expr, 'The argument of a reader of files');
    if (!Array.isArray(value)) return plainOf(type, value);
    if (isStruct(type))
      return { entries: type.fields.map((field, at) => [field.name, plainOf(field.type, value[at])]) };
    return value.map((element) => plainOf(isList(type) ? type.element : type, element));
  });
}

/** The reference with its expressions computed. */
export function resolveFile(context: PlanContext, file: FileReference): FileReference {
  const { computedPaths, options, at } = file;
  const paths = computedPaths ? [optionOf(context, computedPaths)].flat() : file.paths;
  if (paths.length === 0 || (computedPaths && paths.some((path) => typeof path !== 'string')))
    throw context.error('BINDER', 'The path of a file must be a string, or a list of some', at);
  const resolve = ({ name, value, computed }: FileOption): FileOption => ({
    name,
    value: computed ? optionOf(context, computed) : value,
  });
  return { ...file, computedPaths: undefined, paths: paths as FileReference['paths'], options: options.map(resolve) };
}
