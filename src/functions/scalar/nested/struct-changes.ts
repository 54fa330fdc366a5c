// The rarer functions of structs. Their fields are known when they are bound, so each is an expression over those.

import { unlessNull } from '../../../expr/conditions.js';
import { constantExpr, type Expr } from '../../../expr/expr.js';
import { fieldExprs, structExpr, tupleExpr } from '../../../expr/nested.js';
import { MorselError } from '../../../types/errors.js';
import { listOf } from '../../../types/nested-type.js';
import { hasFieldNames, isStruct, isTuple, typeText, VARCHAR } from '../../../types/sql-type.js';
import { doc } from '../../entry.js';
import { LENIENT, type ScalarFunction, type ScalarOverload, scalar } from '../scalar-function.js';
import { once } from './compose.js';
import { hasField, positionIn, valuesOf } from './field-search.js';
import { fieldNumbered, namedFields } from './structs.js';

type Fields = ReturnType<typeof fieldExprs>;

function requireNames(struct: Expr, name: string): Expr {
  if (hasFieldNames(struct.type)) return struct;
  throw new MorselError('BINDER', `${name} takes a struct whose fields have names, and not ${typeText(struct.type)}`);
}

function changing(merge: (old: Fields, given: Fields) => Fields): ScalarOverload[] {
  const result: ScalarOverload['result'] = (args, name, written) =>
    once([requireNames(args[0], name), ...args.slice(1)], (...values) => {
      const fields = namedFields(values, written, 1);
      // This fails if a name is given twice.
      structExpr(fields);
      return structExpr(merge(fieldExprs(values[0]), fields));
    });
  return [{ parameters: ['ANY', 'ANY'], isVariadic: true, result }];
}

/** A name keeps the place that it first had, whatever its case. */
function updated(old: Fields, given: Fields): Fields {
  return [...new Map([...old, ...given].map((field) => [field.name.toLowerCase(), field])).values()];
}

function bindConcat(args: readonly Expr[], name: string): Expr {
  if (!args.every(({ type }) => isStruct(type) && type.name === args[0].type.name))
    throw new MorselError('BINDER', `${name} takes structs, whose fields either all have names or all have none`);
  return once(args, (...structs) =>
    isTuple(args[0].type) ? tupleExpr(structs.flatMap(valuesOf)) : structExpr(structs.flatMap(fieldExprs)),
  );
}

function bindKeys([struct]: readonly Expr[], name: string): Expr {
  const names = fieldExprs(requireNames(struct, name)).map((field) => field.name);
  return unlessNull(struct, constantExpr(names, listOf(VARCHAR)));
}

export const STRUCT_FUNCTIONS: readonly ScalarFunction[] = [
  scalar(
    'struct_insert',
    doc('With more fields. Those of a NULL struct are NULL.', 'struct_insert({a: 1}, b := 2)'),
    changing((old, given) => [...old, ...given]),
    { ...LENIENT, takesNames: true },
  ),
  scalar(
    'struct_update',
    doc('`struct_insert`, but a field replaces one of its name.', "struct_update({a: 1, b: 2}, a := 'x')"),
    changing(updated),
    { ...LENIENT, takesNames: true },
  ),
  scalar(
    'struct_concat',
    doc('A struct with the fields of all.', 'struct_concat({a: 1}, {b: 2})'),
    [{ parameters: ['ANY'], isVariadic: true, result: bindConcat }],
    LENIENT,
  ),
  scalar('struct_keys', doc('The names of the fields.', 'struct_keys({a: 1, b: 2})'), [
    { parameters: ['STRUCT'], result: bindKeys },
  ]),
  scalar('struct_values', doc('The fields, without their names.', 'struct_values({a: 1, b: 2})'), [
    {
      parameters: ['STRUCT'],
      result: (args) => once(args, (struct) => unlessNull(struct, tupleExpr(valuesOf(struct)))),
    },
  ]),
  scalar('struct_extract_at', doc('The field at a constant position.', 'struct_extract_at({a: 4, b: 5}, 2)'), [
    { parameters: ['STRUCT', 'BIGINT'], result: ([struct, number]) => fieldNumbered(struct, number) },
  ]),
  scalar('struct_contains struct_has', doc('Whether a field equals the value.', 'struct_contains((4, 5), 5)'), [
    { parameters: ['TUPLE', 'ANY'], result: (args) => once(args, hasField) },
  ]),
  scalar(
    'struct_position struct_indexof',
    doc('The first field that equals the value, or NULL. A NULL finds a NULL.', 'struct_position((4, 5), 5)'),
    [{ parameters: ['TUPLE', 'ANY'], result: (args) => once(args, positionIn) }],
    LENIENT,
  ),
];
