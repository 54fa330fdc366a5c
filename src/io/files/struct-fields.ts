import { type Column, isStruct } from '../../types/sql-type.js';

/** The columns, and then the fields of their structs at any depth, in the order that `Input.readsFields` promises. */
export function withFields<Item extends Column>(
  columns: readonly Item[],
  fieldsOf: (struct: Item) => readonly Item[],
): Item[] {
  const below = (column: Item): Item[] =>
    isStruct(column.type) ? fieldsOf(column).flatMap((field) => [field, ...below(field)]) : [];
  return [...columns, ...columns.flatMap(below)];
}
