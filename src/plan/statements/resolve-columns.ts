import type { DeclaredType, Name } from '../../sql/ast.js';
import { partsOf } from '../../storage/names.js';
import type { TableSchema } from '../../storage/schema.js';
import { didYouMean } from '../../types/nearest-match.js';
import { isNested, type SqlType } from '../../types/sql-type.js';
import { sameName } from '../bind/scope.js';
import { resolveType } from '../named-types.js';
import type { LooseName, PlanContext } from '../plan-context.js';

type Named = Pick<TableSchema, 'name' | 'columns'>;

/** The positions of the named columns, each of which may be named once. */
export function resolveColumns(
  context: PlanContext,
  schema: { name: string; columns: readonly { name: string }[] },
  names: readonly LooseName[],
): number[] {
  const known = schema.columns.map(({ name }) => name);
  const seen = new Set<number>();
  return names.map(({ text, at }) => {
    const position = known.findIndex((name) => sameName(name, text));
    if (position < 0)
      throw context.unknownName(`Unknown column "${text}" in table "${schema.name}".${didYouMean(text, known)}`, at);
    if (seen.has(position)) throw context.error('BINDER', `Column "${text}" is named twice`, at);
    seen.add(position);
    return position;
  });
}

/** Works as `resolveColumns` does, for columns that are given values. */
export function resolveWritable(context: PlanContext, schema: Named, names: readonly LooseName[]): number[] {
  const positions = resolveColumns(context, schema, names);
  const generated = names[positions.findIndex((position) => schema.columns[position].generated)];
  if (!generated) return positions;
  throw context.error(
    'BINDER',
    `Column "${generated.text}" is generated, so it cannot be written or altered`,
    generated.at,
  );
}

/** The columns that an `INSERT` or a `COPY` fills: all that are not generated, unless it lists some. */
export function resolveTargets(context: PlanContext, schema: Named, names: readonly LooseName[]): number[] {
  if (names.length > 0) return resolveWritable(context, schema, names);
  return schema.columns.flatMap(({ generated }, position) => (generated ? [] : position));
}

/** The columns of a key, an index or a partitioning. */
export function resolveKey(context: PlanContext, schema: Named, names: readonly Name[]): number[] {
  const positions = resolveColumns(context, schema, names);
  const nested = names[positions.findIndex((position) => isNested(schema.columns[position].type))];
  if (!nested) return positions;
  throw context.error('BINDER', `Column "${nested.text}" is nested, so it cannot be in a key or an index`, nested.at);
}

/** The type that is declared for a column of the table. */
export function resolveDeclared(context: PlanContext, table: Named, column: Name, type: DeclaredType): SqlType {
  return context.located(column.at, () => resolveType(context, type, partsOf(table.name).schema));
}
