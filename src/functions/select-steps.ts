import type { Expr } from '../expr/expr.js';
import { doc, type Entry } from './entry.js';

/** A function that no row can compute by itself. Its call becomes a step of the `SELECT` that holds it. */
export interface SelectStep extends Entry {
  readonly kind: 'step';
  readonly step: 'unnest' | 'grouping';
  /** The parameters of each of its forms, as the reference lists them. */
  readonly signatures: readonly string[];
  /** An `unnest` that takes other arguments makes its list from them. */
  listOf?(args: readonly Expr[]): Expr;
}

export const SELECT_STEPS: readonly SelectStep[] = [
  {
    kind: 'step',
    step: 'unnest',
    names: ['unnest', 'unlist'],
    doc: doc(
      'A row for each element of a list, or a column for each field of a struct. Several calls go side by side.',
      'unnest([3, 1, 2])',
    ),
    signatures: ['list or struct', 'list or struct, recursive := true', 'list or struct, max_depth := n'],
  },
  {
    kind: 'step',
    step: 'grouping',
    names: ['grouping', 'grouping_id'],
    doc: doc(
      'A bit for each key, the last the lowest. It is set where the row is not grouped by that key.',
      'grouping(s)',
    ),
    signatures: ['key, ...'],
  },
];
