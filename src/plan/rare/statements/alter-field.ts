// Adding, dropping or renaming a field of a struct is a change of the column's type, with a `USING` that is written here.

import type { Alteration, DeclaredType, Name } from '../../../sql/ast.js';
import { fieldPosition } from '../../../types/nested-type.js';
import {
  hasFieldNames,
  isMap,
  isStruct,
  isVariableList,
  type SqlType,
  type StructType,
  typeText,
} from '../../../types/sql-type.js';
import { sameName } from '../../bind/scope.js';
import { resolveType } from '../../named-types.js';
import type { PlanContext } from '../../plan-context.js';

export type FieldAlteration = Alteration & { kind: 'addColumn' | 'dropColumn' | 'renameColumn' };

/** A field's name, and the SQL for its value. */
type Field = readonly [name: string, value: string];

export function quoted(name: string): string {
  return `"${name.replaceAll('"', '""')}"`;
}

/** Gives nothing if there is nothing to do. */
function editedFields(
  context: PlanContext,
  type: StructType,
  fields: Field[],
  alteration: FieldAlteration,
): Field[] | undefined {
  const { text, at } = alteration.kind === 'addColumn' ? alteration.column.name : alteration.column;
  const position = fieldPosition(type, text);
  const taken = (name: Name): Error =>
    context.error('BINDER', `The struct already has a field "${name.text}"`, name.at);
  if (alteration.kind === 'addColumn') {
    const { defaultText = 'NULL', type: fieldType } = alteration.column;
    if (position < 0)
      return [
        ...fields,
        [text, `CAST(${defaultText} AS ${typeText(resolveType(context, fieldType as DeclaredType))})`],
      ];
    if (alteration.ifNotExists) return undefined;
    throw taken(alteration.column.name);
  }
  if (position < 0 && alteration.kind === 'dropColumn' && alteration.ifExists) return undefined;
  if (position < 0) throw context.error('BINDER', `${typeText(type)} has no field "${text}"`, at);
  if (alteration.kind === 'dropColumn') {
    if (fields.length > 1) return fields.toSpliced(position, 1);
    throw context.error('BINDER', `Field "${text}" cannot be dropped: it is the struct's only one`, at);
  }
  if (![-1, position].includes(fieldPosition(type, alteration.to.text))) throw taken(alteration.to);
  return fields.with(position, [alteration.to.text, fields[position][1]]);
}

/**
 * The SQL that makes the altered form of `value`, or nothing if it stays. `path` leads from it to the struct, through
 * fields, the `element` of a list, and the `key` or `value` of a map.
 */
export function alteredValue(
  context: PlanContext,
  type: SqlType,
  value: string,
  path: readonly Name[],
  alteration: FieldAlteration,
  at: number,
): string | undefined {
  const [step, ...rest] = path;
  const within = (part: SqlType, text: string, steps: readonly Name[] = rest): string | undefined =>
    alteredValue(context, part, text, steps, alteration, step.at);
  const item = `item${path.length}${Number(isMap(type))}`;
  if (step && isMap(type)) {
    const entry = within(type.element, item, path);
    return entry && `map_from_entries(list_transform(map_entries(${value}), lambda ${item}: ${entry}))`;
  }
  if (step && isVariableList(type) && sameName(step.text, 'element')) {
    const element = within(type.element, item);
    return element && `list_transform(${value}, lambda ${item}: ${element})`;
  }
  const position = step && isStruct(type) ? fieldPosition(type, step.text) : 0;
  if (!hasFieldNames(type) || position < 0)
    throw context.error(
      'BINDER',
      `${typeText(type)} ${step ? `has no field "${step.text}"` : 'is no struct'}`,
      step?.at ?? at,
    );
  const before = type.fields.map(({ name }): Field => [name, `(${value}).${quoted(name)}`]);
  const inner = step && within(type.fields[position].type, before[position][1]);
  const fields = step
    ? inner && before.with(position, [before[position][0], inner])
    : editedFields(context, type, before, alteration);
  if (!fields) return undefined;
  return `CASE WHEN ${value} IS NOT NULL THEN struct_pack(${fields.map(([name, text]) => `${quoted(name)} := ${text}`).join(', ')}) END`;
}
