import type { SurveyedColumn } from '../text/column-types.js';
import type { Table } from './table.js';

/**
 * The positions of the columns, without the margins of a sheet. A margin is a column at either side that has no name
 * and no value. `filled` has the names of the columns that other files have values for.
 */
export function withoutMargins(
  { file, layout }: Table,
  columns: readonly SurveyedColumn[],
  filled?: ReadonlySet<string>,
): number[] {
  const { padsRows, names = [] } = file.options;
  const isInner = ({ name, isBlank }: SurveyedColumn, position: number): boolean =>
    !isBlank || position < names.length || layout.header?.fields[position]?.trim() !== '' || filled?.has(name) === true;
  const positions = [...columns.keys()];
  const first = columns.findIndex(isInner);
  return padsRows || first < 0 ? positions : positions.slice(first, columns.findLastIndex(isInner) + 1);
}
