// How rows are found in a table. Passes choose these and note them on the nodes, and the lowering carries them out.

import type { Expr } from '../../expr/expr.js';
import type { ColumnTest } from '../../operators/scan/table-access.js';
import type { IndexSchema } from '../../storage/schema.js';

/** A conjunct in the form `column operator value`, where the value reads no column of the column's table. */
export interface ColumnComparison {
  readonly conjunct: Expr;
  readonly id: number;
  readonly operator: '=' | '<>' | '<' | '<=' | '>' | '>=' | 'IN';
  /** There is one value, except after IN. */
  readonly values: readonly Expr[];
}

/** The conjuncts that an index answers: equalities on its leading columns, and then an interval. */
export interface IndexMatch {
  readonly index: IndexSchema;
  readonly position: number;
  readonly equalities: readonly ColumnComparison[];
  readonly lower?: ColumnComparison;
  readonly upper?: ColumnComparison;
  readonly used: readonly ColumnComparison[];
  /** An estimate of the rows that it finds. */
  readonly rowCount: number;
}

/** Conjuncts on one column that a scan can test in its stored form. */
export interface ColumnTerm {
  readonly id: number;
  readonly test: ColumnTest;
  readonly conjuncts: readonly Expr[];
}

/** How a scan answers the filter above it. */
export interface ScanAccess {
  readonly keyRanges?: IndexMatch;
  /** The key ranges hold one row at the most, so a search takes the place of the scan. */
  readonly isLookup: boolean;
  /** The values that the filter allows in each partition column. */
  readonly tabletKey?: readonly ColumnComparison[];
  /** What the key ranges leave to be tested, in the order of evaluation. */
  readonly conjuncts: readonly Expr[];
  readonly terms: readonly ColumnTerm[];
}

/** How a join searches the table on its right for each outer row. */
export interface IndexProbe {
  readonly match: IndexMatch;
  /** What the index leaves, of the join's conditions and of the table's own. */
  readonly residual: readonly Expr[];
  /** The value of each partition column, where the conditions fix it. */
  readonly tabletKey?: readonly Expr[];
}
