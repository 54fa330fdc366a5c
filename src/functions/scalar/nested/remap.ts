// `remap_struct` gives a value another shape. Its mapping and its defaults are structs with a field for each part of the
// target: the fields of a struct, `key` and `value` of a map, or `list` for the element of a list.

import { castTo } from '../../../expr/coercion.js';
import { unlessNull } from '../../../expr/conditions.js';
import type { Expr } from '../../../expr/expr.js';
import { fieldExprs, packExpr } from '../../../expr/nested.js';
import { MorselError } from '../../../types/errors.js';
import type { Column, SqlType } from '../../../types/sql-type.js';
import {
  familyOf,
  hasFieldNames,
  isMap,
  isNested,
  isNullType,
  isStruct,
  isText,
  typeText,
} from '../../../types/sql-type.js';
import { doc } from '../../entry.js';
import { LENIENT, type ScalarFunction, scalar } from '../scalar-function.js';
import { eachElement, once } from './compose.js';
import { fieldNamed } from './structs.js';

function refusal(problem: string): MorselError {
  return new MorselError('BINDER', `remap_struct ${problem}`);
}

/** The fields of a mapping or of defaults, by their names in lower case. Those of a literal stay constants. */
function entriesOf(struct: Expr | undefined): Map<string, Expr> {
  if (!struct || isNullType(struct.type)) return new Map();
  if (!hasFieldNames(struct.type)) throw refusal(`takes structs of names and defaults, not ${typeText(struct.type)}`);
  const isLiteral = struct.kind === 'pack';
  return new Map(
    fieldExprs(struct).map(({ name, expr }, at) => [name.toLowerCase(), isLiteral ? struct.args[at] : expr]),
  );
}

/** An entry of the mapping is the name of a source, or a pair of that and the mapping of its own parts. */
function remappedParts(
  targets: readonly Column[],
  sourceNamed: (name: string) => Expr,
  mapping: Expr | undefined,
  defaults: Expr | undefined,
): Expr[] {
  const [entries, values] = [entriesOf(mapping), entriesOf(defaults)];
  const names = targets.map(({ name }) => name.toLowerCase());
  const stray = [...entries.keys(), ...values.keys()].find((name) => !names.includes(name));
  if (stray !== undefined) throw refusal(`has no target named "${stray}"`);
  return targets.map(({ name, type }, position) => {
    const [entry, value] = [entries.get(names[position]), values.get(names[position])];
    const [source, inner] = entry?.kind === 'pack' ? entry.args : [entry];
    if (!inner && !source === !value) throw refusal(`needs either a source or a default for "${name}"`);
    if (!source) return castTo(value as Expr, type);
    if (source.kind !== 'constant' || !isText(source.type)) throw refusal(`needs a constant name for "${name}"`);
    const part = sourceNamed(String(source.value));
    return inner ? remapped(part, type, inner, value) : castTo(part, type);
  });
}

function remapped(given: Expr, target: SqlType, mapping: Expr | undefined, defaults: Expr | undefined): Expr {
  if (!isNested(target) || familyOf(given.type) !== familyOf(target))
    throw refusal(`cannot turn ${typeText(given.type)} into ${typeText(target)}`);
  if (isStruct(target)) {
    return once([given], (struct) => {
      const fields = remappedParts(target.fields, (name) => fieldNamed(struct, name), mapping, defaults);
      return unlessNull(struct, packExpr(target, fields));
    });
  }
  const elements = eachElement(given, (element) =>
    isMap(target)
      ? remapped(element, target.element, mapping, defaults)
      : remappedParts([{ name: 'list', type: target.element }], () => element, mapping, defaults)[0],
  );
  return castTo(elements, target);
}

export const REMAP: ScalarFunction = scalar(
  'remap_struct',
  doc(
    'A value in the type of the second argument. The third names the source of each field, and the last has the others.',
    "remap_struct({i: 1, j: 2}, NULL::STRUCT(a BIGINT, b INTEGER), {a: 'j'}, {b: 5})",
  ),
  [
    {
      parameters: ['ANY', 'ANY', 'ANY', 'ANY'],
      result: ([value, { type }, mapping, defaults]) => remapped(value, type, mapping, defaults),
    },
  ],
  LENIENT,
);
