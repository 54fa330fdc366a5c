import { constantExpr } from '../../expr/expr.js';
import { BIGINT, BOOLEAN, INTEGER, type SqlType, sameType, VARCHAR } from '../../types/sql-type.js';
import type { PlanContext } from '../plan-context.js';
import type { Relation } from './scope.js';

/** A row's values by the names of their columns. Any that it lacks is NULL. */
export type ListedRow = Readonly<Record<string, string | number | undefined>>;

const TYPES: Record<string, SqlType> = { INTEGER, BIGINT, BOOLEAN };

/** Facts from the catalog as rows. `heading` names the columns, each of which is text unless it is `name:TYPE`. */
export function listing(context: PlanContext, heading: string, rows: readonly ListedRow[]): Relation {
  const columns = heading.split(/\s+/).map((column) => {
    const [name, typeName] = column.split(':');
    const type = TYPES[typeName] ?? VARCHAR;
    return { name, type, id: context.addColumn({ name, type }) };
  });
  const cells = rows.map((row) =>
    columns.map(({ name, type }) => {
      const value = row[name] ?? null;
      return constantExpr(sameType(type, BIGINT) && value !== null ? BigInt(value) : value, type);
    }),
  );
  return { node: { kind: 'values', rows: cells, ids: columns.map(({ id }) => id) }, columns };
}
