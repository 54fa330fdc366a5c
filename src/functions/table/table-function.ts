import type { Expr } from '../../expr/expr.js';
import type { OptionValue } from '../../sql/ast.js';
import type { SqlType } from '../../types/sql-type.js';
import type { Value } from '../../types/value.js';
import type { Input } from '../../wasm/chunk-reader.js';
import type { Entry } from '../entry.js';

/** A row for each element of a list that is computed from the arguments. */
export interface ListSource {
  readonly kind: 'list';
  /** One column that is named after the function, or after its alias if it has one, or a column for each field. */
  readonly columns: 'function' | 'alias' | 'fields';
  list(args: readonly Expr[]): Expr;
  /** The start, the stop that is left out, and the step, if the list is a range of integers. */
  integerRange?(args: readonly Expr[]): Expr[] | undefined;
}

/** The rows that a user's JavaScript gives. */
export interface UserSource {
  readonly kind: 'user';
  readonly parameters: readonly SqlType[];
  open(args: readonly Value[]): Input;
}

/** Rows that the planner works out from the values of the arguments. Only the planner knows the types of `bind`. */
export interface PlannedSource {
  readonly kind: 'planned';
  bind(call: never): unknown;
}

/** A function that stands in `FROM`. */
export interface TableFunction extends Entry {
  readonly kind: 'table';
  /** The parameters of each of its forms, as the reference lists them. */
  readonly signatures: readonly string[];
  /** `files` reads its paths in one format, with `options` before those that are written. */
  readonly source:
    | ListSource
    | UserSource
    | PlannedSource
    | { readonly kind: 'files'; readonly format: string; readonly options?: Readonly<Record<string, OptionValue>> };
}
