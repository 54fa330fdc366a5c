import type { Column, SqlType } from '../../types/sql-type.js';

/** A condition of the query on one column. `value` is what `rows` would give, or an array of such for `IN`. */
export type ScanFilter =
  | { readonly column: string; readonly operator: '=' | '<' | '<=' | '>' | '>='; readonly value: unknown }
  | { readonly column: string; readonly operator: 'IN'; readonly value: readonly unknown[] }
  | { readonly column: string; readonly operator: 'IS NULL' | 'IS NOT NULL'; readonly value?: undefined };

/** What the `scan` of a table function is asked for. */
export interface ScanRequest<Args extends readonly unknown[] = unknown[]> {
  readonly args: Args;
  /** The columns that the query reads, of which there is at least one. The others may be left out. */
  readonly columns: string[];
  /** The query drops a row that fails any of these filters, so the function may leave that row out. */
  readonly filters: ScanFilter[];
  /** Fires when the query wants no more rows before the scan has ended. */
  readonly signal: AbortSignal;
}

/** @internal */
export interface UserFunction {
  /** Each call of `createFunction` gives another, so a running statement keeps the function that it was bound to. */
  readonly id: number;
  readonly name: string;
  readonly args: readonly SqlType[];
  readonly returns: SqlType;
  readonly isVolatile: boolean;
  readonly compute: (...args: unknown[]) => unknown;
}

/** @internal */
export interface UserTable {
  readonly name: string;
  readonly args: readonly SqlType[];
  readonly columns: readonly Column[];
  readonly scan: (request: ScanRequest) => unknown;
}
