import { constantExpr } from '../../../expr/expr.js';
import { listOf, mapOf } from '../../../types/nested-type.js';
import {
  BIGINT,
  BOOLEAN,
  FLOAT,
  INTEGER,
  isText,
  NULL_TYPE,
  partTypesOf,
  type SqlType,
  sameType,
  VARCHAR,
} from '../../../types/sql-type.js';
import type { Value } from '../../../types/value.js';
import type { Relation } from '../../bind/scope.js';
import type { PlanContext } from '../../plan-context.js';

export type Cell = string | number | bigint | boolean | undefined | readonly Cell[];

/** A row's values by the names of their columns. It may hold more than its heading lists. */
export type ListedRow = Readonly<Record<string, Cell>>;

/** A system view, or a table function without parameters. */
export interface Listing {
  /**
   * The columns, with space between them. `name` is text, `name:TYPE` has that type, and either is NULL in a row that
   * lacks it. `name=value` is that value in such a row, and has its type.
   */
  readonly heading: string;
  rows(context: PlanContext): readonly ListedRow[];
}

export type Listings = Readonly<Record<string, Listing>>;

const TYPES: Readonly<Record<string, SqlType>> = {
  BIGINT,
  BOOLEAN,
  FLOAT,
  INTEGER,
  NULL: NULL_TYPE,
  MAP: mapOf(VARCHAR, VARCHAR),
  'BIGINT[]': listOf(BIGINT),
  'INTEGER[]': listOf(INTEGER),
  'VARCHAR[]': listOf(VARCHAR),
};

function parseColumn(column: string): { name: string; type: SqlType; fallback?: Cell } {
  const [name, mark, rest] = column.split(/([:=])/);
  // The only maps are tags and options, which nothing has.
  if (mark !== '=') return { name, type: TYPES[rest] ?? VARCHAR, fallback: rest === 'MAP' ? [] : undefined };
  if (rest === 'true' || rest === 'false') return { name, type: BOOLEAN, fallback: rest === 'true' };
  return { name, type: /^-?\d+$/.test(rest) ? INTEGER : VARCHAR, fallback: rest };
}

function valueIn(cell: Cell, type: SqlType): Value {
  if (cell === undefined) return null;
  if (typeof cell === 'object') return cell.map((element) => valueIn(element, partTypesOf(type)[0]));
  return isText(type) ? String(cell) : sameType(type, BIGINT) ? BigInt(cell) : Number(cell);
}

/** Facts about the catalog as rows. */
export function listing(context: PlanContext, heading: Listing['heading'], rows: readonly ListedRow[]): Relation {
  const parsed = heading.split(/\s+/).map(parseColumn);
  const columns = parsed.map(({ name, type }) => ({ name, id: context.addColumn({ name, type }) }));
  // Most cells are left out of their rows, and the missing cells of a column share one constant.
  const fallbacks = parsed.map(({ type, fallback }) => constantExpr(valueIn(fallback, type), type));
  const cells = rows.map((row) =>
    parsed.map(({ name, type }, position) =>
      row[name] === undefined ? fallbacks[position] : constantExpr(valueIn(row[name], type), type),
    ),
  );
  return { node: { kind: 'values', rows: cells, ids: columns.map(({ id }) => id) }, columns };
}

/** A listing's rows describe this very version, so its plan is not kept. */
export function bindListing(context: PlanContext, { heading, rows }: Listing): Relation {
  context.readsCatalog = true;
  return listing(context, heading, rows(context));
}

export function yesOrNo(holds: boolean): string {
  return holds ? 'YES' : 'NO';
}
