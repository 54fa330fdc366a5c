import type { Expr } from '../../expr/expr.js';
import type { KeyColumn } from '../../storage/key-codec.js';
import type { Bound, IndexLookup } from '../../storage/probe-batch.js';
import type { StoredColumn } from '../../storage/stored-rows.js';
import type { HashTableSpec } from '../join/join-spec.js';
import type { ScanCutoffSpec } from './scan-cutoff.js';

/** What a pushed-down term says of its column. The values are row-independent. */
export type ColumnTest =
  | { readonly kind: 'range'; readonly lower: readonly Bound<Expr>[]; readonly upper: readonly Bound<Expr>[] }
  | { readonly kind: 'unequal'; readonly value: Expr }
  | { readonly kind: 'among'; readonly values: readonly Expr[] }
  | { readonly kind: 'isNull' | 'isNotNull' }
  /** Any other condition on one text column, which only a dictionary can speed up. */
  | { readonly kind: 'other' };

export interface PushedTerm {
  /** The column's position in `TableAccess.columns`. */
  readonly position: number;
  readonly test: ColumnTest;
  /** The positions in `TableAccess.conjuncts` of the conjuncts that it stands for. */
  readonly conjuncts: readonly number[];
}

/** One range for each combination of the equalities' values. */
export interface KeyRanges extends IndexLookup<Expr, readonly Expr[]> {
  readonly index: number;
  /** Ranges on a secondary index are only a hint: their conjuncts are still among the table's. */
  readonly isPrimary: boolean;
}

/** A row whose value is no key of this hash table would be dropped by its join, further on in the pipeline. */
export interface RuntimeFilterSpec {
  readonly table: HashTableSpec;
  /** The key's position among that table's keys. */
  readonly key: number;
  /** The column's position in the rowsets. */
  readonly column: number;
  /** An index that starts with the column. */
  readonly index?: Pick<KeyRanges, 'index' | 'isPrimary'>;
}

/** How a table is read. Both pipelines of its scan have this. */
export interface TableAccess {
  /** The slot that holds the scan contexts. */
  readonly slot: number;
  /** The table's position among the query's tables. */
  readonly table: number;
  /** The scan's output, and then the columns that only conjuncts read. */
  readonly columns: readonly StoredColumn[];
  /** The values that the filter allows in each partition column. */
  readonly tabletKey?: readonly (readonly Expr[])[];
  readonly keyRanges?: KeyRanges;
  /** The conjuncts are in the order of evaluation. Those that no filter of a rowset takes care of are its residual. */
  readonly conjuncts: readonly Expr[];
  readonly terms: readonly PushedTerm[];
  readonly runtimeFilters: readonly RuntimeFilterSpec[];
  /** The lowering adds it when it comes to the top-N. */
  readonly cutoff?: ScanCutoffSpec;
  /** Only the blocks that hold the least and the greatest value of these columns need to be read. */
  readonly extremesOf?: readonly StoredColumn[];
  /** The primary key, when the rows must come in its order. */
  readonly order?: readonly KeyColumn[];
}

/** A rowset notes the terms that its filters take care of as the bits of one word. */
export const MAX_PUSHED_TERMS = 31;
