import type { Expr } from '../../expr/expr.js';
import type { OperatorSpec } from '../../pipeline/operator.js';
import type { IndexLookup } from '../../storage/probe-batch.js';
import type { StoredColumn } from '../../storage/stored-rows.js';
import type { SqlType } from '../../types/sql-type.js';

/**
 * What becomes of an outer row. `single` is `left` with an error for a second match, `first` is `left` with only the first match, `mark` adds a BOOLEAN that says
 * whether there is a match, and `none` gives nothing, in a join that only finds out about its inner rows.
 */
export type OuterOutcome = 'inner' | 'left' | 'single' | 'first' | 'semi' | 'anti' | 'mark' | 'none';

export interface IndexInnerSpec {
  /** A merge join walks each rowset's keys onward from its last match, for outer rows that come in key order. */
  readonly method: 'index' | 'merge';
  /** The table's position among the query's tables. */
  readonly table: number;
  readonly index: number;
  /** The lookup's expressions are over the outer columns. */
  readonly lookup: IndexLookup<Expr>;
  /** The value of each partition column, over the outer columns. With it a batch probes only its own tablets. */
  readonly tabletKey?: readonly Expr[];
  readonly columns: readonly StoredColumn[];
}

export interface KeySpec {
  readonly position: number;
  readonly matchesNull: boolean;
}

export interface OrderedColumn {
  readonly position: number;
  readonly descending: boolean;
}

/** A match comes after this value of the outer row, in its column's order, or unless `isStrict` equals it. */
export interface BoundSpec {
  readonly value: Expr;
  readonly isStrict: boolean;
}

/** What the pipelines that fill and probe one hash table agree on. */
export interface HashTableSpec {
  readonly slot: number;
  readonly types: readonly SqlType[];
  /** With no keys every row meets every other: a block nested loop. */
  readonly keys: readonly KeySpec[];
  /** A join on an OR has further keys, a list for each branch. A candidate agrees in at least one list. */
  readonly alternatives?: readonly (readonly KeySpec[])[];
  /** A range join has the column that the rows come sorted by, and perhaps a second, over which a tree is built. */
  readonly ordered?: readonly OrderedColumn[];
  /** The positions of the columns that are read often: by the join's conditions or, in an ASOF join, for every outer row. */
  readonly checked: readonly number[];
  /** An unmatched outer row will need it. */
  readonly hasNullRow: boolean;
  /**
   * These inner rows follow, beside NULLs, once every outer row has been seen. So the smaller side can always build.
   * `marked` is all of them, with a last column that says whether each has a match.
   */
  readonly afterwards?: 'matched' | 'unmatched' | 'marked';
}

export interface HashInnerSpec {
  readonly method: 'hash';
  readonly table: HashTableSpec;
  /** These expressions are over the outer columns. */
  readonly keys: readonly Expr[];
  readonly alternatives?: readonly (readonly Expr[])[];
  /** Only the first alternative can make the join's test TRUE. The others find the pairs that make it NULL. */
  readonly onlyFirstDecides?: boolean;
  /** There is a bound for each of the table's ordered columns. */
  readonly bounds?: readonly BoundSpec[];
  /** The rows that meet this bound on the sorted column are past the matches. */
  readonly end?: BoundSpec;
  /** The keys' equalities, like `conditions`, for a table that holds only their hashes. */
  readonly keyConditions: readonly Expr[];
  /** This is set for `IN` on the one key, where a NULL on either side makes "no match" unknown. */
  readonly isNullAware: boolean;
  /** The join asks only which inner rows have a match, so an inner row that has one needs no second. */
  readonly skipsMatched: boolean;
}

export interface JoinSpec extends OperatorSpec {
  readonly kind: 'join';
  readonly outcome: OuterOutcome;
  readonly inner: IndexInnerSpec | HashInnerSpec;
  readonly outerTypes: readonly SqlType[];
  /** What the index or the keys do not cover. Over the outer columns, and then the inner ones. */
  readonly conditions: readonly Expr[];
  /**
   * A mark join may have this test. A pair that passes the conditions is a match if it is TRUE, and makes the mark
   * unknown if it is NULL.
   */
  readonly test?: Expr;
  /** How the error of a second match names its subquery. */
  readonly subject?: string;
  /** Positions among the outer columns, and then the inner ones or the mark. */
  readonly output: readonly number[];
}
