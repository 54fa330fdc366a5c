import type { Expr } from '../../../expr/expr.js';
import { fieldExpr, structExpr, tupleExpr } from '../../../expr/nested.js';
import { MorselError } from '../../../types/errors.js';
import { didYouMean } from '../../../types/nearest-match.js';
import { fieldPosition } from '../../../types/nested-type.js';
import { hasFieldNames, type StructType, typeText } from '../../../types/sql-type.js';
import { doc } from '../../entry.js';
import { LENIENT, type ScalarFunction, scalar, type Written } from '../scalar-function.js';

/** The arguments from `first` on, with the names that they were given. */
export function namedFields(
  args: readonly Expr[],
  { names = [] }: Written,
  first: number = 0,
): { readonly name: string; readonly expr: Expr }[] {
  return args.slice(first).map((expr, index) => {
    const name = names[first + index];
    if (name === undefined) throw new MorselError('BINDER', 'A field of a STRUCT needs a name, as in name := value');
    return { name, expr };
  });
}

export function fieldNamed(struct: Expr, name: string): Expr {
  const type = struct.type as StructType;
  const position = hasFieldNames(type) ? fieldPosition(type, name) : -1;
  if (position >= 0) return fieldExpr(struct, position);
  const hint = didYouMean(
    name,
    type.fields.map((field) => field.name),
  );
  throw new MorselError('BINDER', `There is no field "${name}" in ${typeText(type)}.${hint}`);
}

/** The field at a position, which counts from 1. */
export function fieldNumbered(struct: Expr, number: Expr): Expr {
  const { fields } = struct.type as StructType;
  const position = number.kind === 'constant' ? Number(number.value) - 1 : -1;
  if (fields[position]) return fieldExpr(struct, position);
  throw new MorselError('BINDER', `The position of a field must be a constant from 1 to ${fields.length}`);
}

function bindByName([struct, name]: readonly Expr[]): Expr {
  if (name.kind === 'constant' && name.value !== null) return fieldNamed(struct, String(name.value));
  throw new MorselError('BINDER', 'The name of a field must be a constant');
}

export const STRUCT_BASICS: readonly ScalarFunction[] = [
  scalar(
    'struct_pack',
    doc('A struct of named arguments, or of columns. Also `{a: 1}`.', "struct_pack(a := 1, b := 'x')"),
    [{ parameters: [], isVariadic: true, result: (args, _, written) => structExpr(namedFields(args, written)) }],
    { ...LENIENT, takesNames: true },
  ),
  scalar(
    'row',
    doc('A struct whose fields have no names. Also `(a, b)`.', "row(1, 'x')"),
    [{ parameters: [], isVariadic: true, result: tupleExpr }],
    { ...LENIENT, takesNames: true },
  ),
  scalar(
    'struct_extract array_extract',
    doc("A field, by its name or its position. Also `s.name` and `s['name']`.", "struct_extract({a: 1}, 'a')"),
    [
      { parameters: ['STRUCT', 'VARCHAR'], result: bindByName },
      { parameters: ['TUPLE', 'BIGINT'], result: ([struct, number]) => fieldNumbered(struct, number) },
    ],
  ),
];
