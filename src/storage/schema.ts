import type { Expression, Formula } from '../sql/ast.js';
import type { Column } from '../types/sql-type.js';
import type { Rights } from './rights.js';
import type { StoredColumn } from './stored-rows.js';
import { layOutColumns } from './struct-columns.js';

/** What `insert` chose a column's type from. NULLs say nothing, so that type only stands in until values come. */
export type Inference = 'fromValues' | 'fromNulls';

export interface ColumnSchema extends Column {
  readonly notNull: boolean;
  readonly default?: Expression;
  /** The default's SQL, as it was written. */
  readonly defaultText?: string;
  /** A generated column's values are computed when a row is written, and stored like any others. */
  readonly generated?: Formula;
  readonly comment?: string;
  /** A column whose type was declared has no inference, and its type never changes. */
  readonly inferred?: Inference;
}

export interface IndexSchema {
  /** A constraint's index has no name. It is unique, unless it serves a foreign key. */
  readonly name?: string;
  /** The name that was given to its constraint. */
  readonly constraint?: string;
  readonly comment?: string;
  readonly columns: readonly number[];
  readonly isPrimary: boolean;
  readonly isUnique: boolean;
}

export interface Check extends Formula {
  readonly name?: string;
}

export interface ForeignKey {
  readonly name?: string;
  readonly columns: readonly number[];
  /** The id of the table that it refers to. */
  readonly table: number;
  /** The names of the columns there, one for each of `columns`. Together they are a unique key. */
  readonly referenced: readonly string[];
}

export interface TableSchema {
  /** The id stays the same when the table is renamed or altered, and no other table ever has it. */
  readonly id: number;
  /** The table's full name. */
  readonly name: string;
  readonly columns: readonly ColumnSchema[];
  /** The primary key comes first, if there is one. Every rowset has a run for each, in this order. */
  readonly indexes: readonly IndexSchema[];
  readonly checks?: readonly Check[];
  readonly foreignKeys?: readonly ForeignKey[];
  readonly comment?: string;
  /** The confined connection that made or altered it, and so may have written its defaults and checks. */
  readonly madeBy?: Rights;
  /** Every unique index includes these columns, so equal keys meet in one tablet. */
  readonly partitioning?: { readonly columns: readonly number[]; readonly count: number };
}

/** Names are compared without regard to the case of ASCII letters, as in DuckDB. */
export function foldName(name: string): string {
  return name.replace(/[A-Z]+/g, (letters) => letters.toLowerCase());
}

export function primaryKeyOf({ indexes }: TableSchema): IndexSchema | undefined {
  return indexes[0]?.isPrimary ? indexes[0] : undefined;
}

/** Whether the index is on these columns, in any order. */
export function hasColumns(index: IndexSchema, columns: readonly number[]): boolean {
  return index.columns.length === columns.length && columns.every((column) => index.columns.includes(column));
}

const layouts = new WeakMap<TableSchema['columns'], readonly StoredColumn[]>();

/** The declared columns, and then the fields of their structs. */
export function allStoredColumns({ columns }: TableSchema): readonly StoredColumn[] {
  let layout = layouts.get(columns);
  if (!layout) {
    layout = layOutColumns(columns.map(({ type }) => type));
    layouts.set(columns, layout);
  }
  return layout;
}

export function storedColumns(schema: TableSchema, columns: readonly number[]): StoredColumn[] {
  const all = allStoredColumns(schema);
  return columns.map((column) => all[column]);
}

export function tabletCountOf({ partitioning }: TableSchema): number {
  return partitioning?.count ?? 1;
}
