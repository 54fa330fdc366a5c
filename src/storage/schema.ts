import type { Column } from '../types/sql-type.js';
import type { StoredColumn } from '../wasm/stored-rows.js';

export interface ColumnSchema extends Column {
  readonly notNull: boolean;
}

export interface IndexSchema {
  readonly name: string;
  readonly columns: readonly number[];
  readonly isPrimary: boolean;
}

export interface TableSchema {
  readonly name: string;
  readonly columns: readonly ColumnSchema[];
  /** The primary key comes first, if there is one. Every rowset has a run for each, in this order. */
  readonly indexes: readonly IndexSchema[];
}

/** Names are compared without regard to the case of ASCII letters, as in DuckDB. */
export function foldName(name: string): string {
  return name.replace(/[A-Z]+/g, (letters) => letters.toLowerCase());
}

export function primaryKeyOf({ indexes }: TableSchema): IndexSchema | undefined {
  return indexes[0]?.isPrimary ? indexes[0] : undefined;
}

export function storedColumns(schema: TableSchema, columns: readonly number[]): StoredColumn[] {
  return columns.map((column) => ({ column, type: schema.columns[column].type }));
}
