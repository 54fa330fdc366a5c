import type { RowsetEntry } from './rowset.js';
import { allStoredColumns, type TableSchema } from './schema.js';
import type { StoredColumn } from './struct-columns.js';

/** What some work reads of some rowsets, and so what must be loaded for it where tables lie in a file. */
export interface StoredRead {
  readonly entries: readonly RowsetEntry[];
  /** A struct's fields are read with it. */
  readonly columns?: readonly StoredColumn[];
  /** Positions among the table's indexes. */
  readonly indexes?: readonly number[];
  /** Whether the work counts on the rows' being in the order of the primary key. */
  readonly isOrdered?: boolean;
}

export function mergeReadOf(schema: TableSchema, entries: readonly RowsetEntry[]): StoredRead {
  return { entries, columns: allStoredColumns(schema), isOrdered: true };
}
