import type { Expr } from '../../expr/expr.js';
import type { OperatorSpec } from '../../pipeline/operator.js';
import type { IndexLookup } from '../../storage/probe-batch.js';
import type { StoredColumn } from '../../wasm/stored-rows.js';

/** A mark join gives every outer row, with a BOOLEAN that says whether it has a match. */
export type JoinType = 'inner' | 'left' | 'semi' | 'anti' | 'mark';

export interface IndexInnerSpec {
  readonly method: 'index';
  /** Its position among the query's tables. */
  readonly table: number;
  readonly index: number;
  /** Over the outer columns. */
  readonly lookup: IndexLookup<Expr>;
  /** The value of each partition column, over the outer columns. With it a batch probes only its own tablets. */
  readonly tabletKey?: readonly Expr[];
}

/** Every outer row meets every row that a `RunSink` left in the slot. */
export interface BlockInnerSpec {
  readonly method: 'block';
  readonly slot: number;
}

export interface NestedLoopJoinSpec extends OperatorSpec {
  readonly kind: 'nestedLoopJoin';
  readonly type: JoinType;
  readonly inner: IndexInnerSpec | BlockInnerSpec;
  readonly innerColumns: readonly StoredColumn[];
  /** What the index does not cover. Over the outer columns, and then the inner ones. */
  readonly conditions: readonly Expr[];
  /** Positions among the outer columns, and then the inner ones or the mark. */
  readonly output: readonly number[];
}
