import type { Expr } from '../../expr/expr.js';
import type { Entry } from '../entry.js';

/** A list that is never stored. */
export interface Sequence {
  /** A BIGINT, which is NULL or negative for none. */
  readonly length: Expr;
  /** Counted from 0, and below the length. */
  itemAt(position: Expr): Expr;
}

/** Rows that are computed from the arguments. `unnest` takes them in a select list too. */
export interface SeriesSource {
  readonly kind: 'series';
  /** The start, the stop that is left out, and the step, if the arguments are integers. */
  integerRange(args: readonly Expr[]): Expr[] | undefined;
  sequence(args: readonly Expr[]): Sequence;
}

/** A function that stands in `FROM`. */
export interface TableFunction extends Entry {
  readonly kind: 'table';
  /** The parameters of each of its forms, as the reference lists them. */
  readonly signatures: readonly string[];
  /** A `list` gives the elements of its argument, and `files` reads its paths in one format. */
  readonly source: SeriesSource | { readonly kind: 'list' } | { readonly kind: 'files'; readonly format: string };
}
