import { RowPlaceLayout } from '../../bindings/generated.js';
import { compileExpr } from '../../evaluation/evaluate.js';
import type { Evaluator } from '../../expr/evaluator.js';
import type { Expr } from '../../expr/expr.js';
import type { WindowCall } from '../../functions/window/window-call.js';
import type { Batch, WindowEvaluator } from '../../functions/window/window-rows.js';
import { type DriverContext, Operator, type OperatorFactory, type OperatorSpec } from '../../pipeline/operator.js';
import type { Steps } from '../../types/steps.js';
import { Chunk } from '../../wasm/chunk.js';
import { Scratch } from '../../wasm/scratch.js';
import { Selection } from '../../wasm/selection.js';
import type { FlatVector } from '../../wasm/vector.js';
import { PartitionBuffer } from './partition-buffer.js';
import { startCall } from './start-call.js';

/** Adds a column for each call. Its rows come sorted by partition and order, and a partition to one driver. */
export interface WindowSpec extends OperatorSpec {
  readonly kind: 'window';
  /** The columns of PARTITION BY, and then the columns of ORDER BY. */
  readonly key: readonly number[];
  readonly partitionKeyCount: number;
  /** The direction of the first column of the order, if there is one. */
  readonly descending?: boolean;
  /** The columns that calls read in other rows than the current one. */
  readonly shared: readonly number[];
  readonly calls: readonly WindowCall[];
}

/** Rows are buffered until they fill this many chunks, so that few output chunks are short. */
const MIN_BATCH_CHUNKS = 4;

/** Holds a few chunks of rows at a time, or one partition if that is larger. */
class Window extends Operator {
  override readonly counters = { batches: 0, rowsAggregated: 0 };
  private readonly evaluators = new Map<Expr, Evaluator>();
  /** This holds the chunk that came last, which may have to wait for a batch to go. */
  private readonly inputScratch = new Scratch(this.heap, this.query.arena);
  private buffer!: PartitionBuffer;
  /** The next row to go, while the buffer holds a batch. */
  private next?: number;
  private current?: { readonly batch: Batch; readonly functions: readonly WindowEvaluator[] };
  private appendRest?: () => void;
  private output?: Chunk;

  constructor(
    private readonly spec: WindowSpec,
    driver: DriverContext,
  ) {
    super(driver);
  }

  override prepare(): void {
    this.buffer = new PartitionBuffer(this.heap, this.query.arena);
  }

  override hasOutput(): boolean {
    return this.next !== undefined;
  }

  override pushChunk({ columns, rowCount }: Chunk): void {
    const { buffer, inputScratch } = this;
    const { key, partitionKeyCount, shared } = this.spec;
    inputScratch.reset();
    const keys = key.map((column) => columns[column]);
    const starts = buffer.findStarts(keys, partitionKeyCount, rowCount, inputScratch);
    const kept = columns.map((vector, column) => (shared.includes(column) ? vector.flat() : vector));
    const chunk = new Chunk(kept, rowCount);
    const isEnough = buffer.rowCount >= MIN_BATCH_CHUNKS * this.query.settings.chunk_rows;
    const cut = isEnough ? this.heap.kernels.lastPartitionStart(starts, rowCount) : -1;
    if (cut !== 0) buffer.append(chunk, starts, 0, cut < 0 ? rowCount : cut);
    if (cut < 0) return;
    this.appendRest = () => buffer.append(chunk, starts, cut, rowCount);
    this.next = 0;
  }

  override beginMorsel(): void {
    if (this.buffer.rowCount > 0) this.next = 0;
  }

  override setFinishing(): void {
    super.setFinishing();
    if (this.buffer?.rowCount) this.next ??= 0;
  }

  override pullChunk(): Chunk | undefined {
    const { next, output } = this;
    this.output = undefined;
    if (output || next === undefined) return output;
    const count = Math.min(this.query.settings.chunk_rows, this.buffer.rowCount - next);
    this.next = next + count;
    if (count > 0) this.work = this.computeSlice(next, count);
    else this.endBatch();
    return undefined;
  }

  override close(): void {
    this.buffer?.free();
  }

  private startBatch(): NonNullable<Window['current']> {
    this.counters.batches++;
    const batch = this.buffer.toBatch(this.query, this.counters);
    return { batch, functions: this.spec.calls.map((call) => startCall(call, batch, this.spec.descending)) };
  }

  private endBatch(): void {
    this.buffer.clear();
    this.appendRest?.();
    this.next = this.current = this.appendRest = undefined;
  }

  private *computeSlice(first: number, count: number): Steps {
    this.current ??= this.startBatch();
    const { batch, functions } = this.current;
    const { scratch, evaluators } = this;
    scratch.reset();
    const rows = batch.rows.select(Selection.range(first, count, scratch));
    const places = scratch.allocate(count * RowPlaceLayout.byteLength);
    this.heap.kernels.placeRows(this.buffer.boundaries, first, count, places);
    const evaluate = (expr: Expr): FlatVector => {
      const evaluator = evaluators.get(expr) ?? compileExpr(expr, this.query);
      evaluators.set(expr, evaluator);
      return evaluator(rows, scratch).flat();
    };
    const columns = [...rows.columns];
    for (const compute of functions) columns.push(yield* compute({ batch, count, places, scratch, evaluate }));
    this.output = new Chunk(columns, count);
  }
}

export const windowFactory: OperatorFactory<WindowSpec> = { create: (spec, driver) => new Window(spec, driver) };
