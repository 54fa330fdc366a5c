import type { EvaluationContext } from '../../expr/evaluator.js';
import type { Expr } from '../../expr/expr.js';
import type { Steps } from '../../types/steps.js';
import type { Chunk } from '../../wasm/chunk.js';
import type { Heap, Pointer } from '../../wasm/heap.js';
import type { Scratch } from '../../wasm/scratch.js';
import type { FlatVector, Vector } from '../../wasm/vector.js';

/** Whole partitions, in order. */
export interface Batch {
  /** All the batch's rows, which may exceed a chunk. The columns that functions read in other rows are flat. */
  readonly rows: Chunk;
  /** The first row of each group of peers. */
  readonly peers: Pointer;
  readonly query: EvaluationContext;
  readonly heap: Heap;
  /** Owns what lasts as long as the batch. */
  readonly arena: Pointer;
  readonly counters: { rowsAggregated: number };
}

/** The next chunk's worth of a batch. */
export interface Slice {
  readonly batch: Batch;
  readonly count: number;
  /** A `RowPlace` for each row. */
  readonly places: Pointer;
  readonly scratch: Scratch;
  evaluate(expr: Expr): FlatVector;
  /** Under a call's own order, places and frames count positions in the sorted frame. This turns one of each into its row. */
  findRows?(positions: Pointer): void;
}

/** One call's results for the slices of one batch, which come in order. */
export type WindowEvaluator = (slice: Slice) => Steps<Vector>;

export function sharedColumn({ rows }: Batch, expr: Expr): FlatVector {
  return rows.columns[(expr as Expr & { kind: 'column' }).index].flat();
}
