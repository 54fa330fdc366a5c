import type { DeclaredType, Name, OptionValue } from '../sql/ast.js';
import { parseType, unknownTypeMessage } from '../sql/parse-type.js';
import { TokenCursor } from '../sql/token-cursor.js';
import type { NamedType } from '../storage/definition.js';
import { UnknownName } from '../types/errors.js';
import { withPartTypes } from '../types/nested-type.js';
import { isNested, isNullType, partTypesOf, type SqlType, typeText } from '../types/sql-type.js';
import type { PlanContext } from './plan-context.js';

export function typeNamed(context: PlanContext, name: Name, home: string | undefined): NamedType {
  const found =
    context.findDefinition('type', { ...name, schema: name.schema ?? home }) ?? context.findDefinition('type', name);
  if (found) return found;
  const others = context.catalog.definitions.filter(({ kind }) => kind === 'type');
  const written = name.schema ? `${name.schema}.${name.text}` : name.text;
  throw new UnknownName(
    unknownTypeMessage(
      written,
      others.map((other) => other.name),
    ),
  );
}

/** Looks up the names in a type. `home` is the schema of the object that is declared with it, and is searched first. */
export function resolveType(context: PlanContext, declared: DeclaredType, home?: string): SqlType {
  if (!('shape' in declared)) return declared;
  let next = 0;
  const fill = (type: SqlType): SqlType => {
    if (isNullType(type)) {
      const name = declared.names[next++];
      // That is how `typeof` writes the type of a bare NULL.
      return /^null$/i.test(name.text) ? type : typeNamed(context, name, home).type;
    }
    return isNested(type) ? withPartTypes(type, partTypesOf(type).map(fill)) : type;
  };
  return fill(declared.shape);
}

/** Readers of files know no catalog, so an option that gives types has them written out. */
export function withTypesSpelledOut(context: PlanContext, [name, value]: [string, OptionValue]): [string, OptionValue] {
  if (!/^(columns|types|dtypes|column_types)$/i.test(name)) return [name, value];
  const spelled = <Given>(text: Given): Given | string => {
    if (typeof text !== 'string') return text;
    const cursor = new TokenCursor(text);
    const type = parseType(cursor);
    return 'shape' in type && cursor.sees('end') ? typeText(resolveType(context, type)) : text;
  };
  if (Array.isArray(value)) return [name, value.map(spelled)];
  if (typeof value !== 'object') return [name, spelled(value)];
  return [name, { entries: value.entries.map(([column, type]) => [column, spelled(type)]) }];
}
