import { compilePredicate } from '../../expr/evaluate.js';
import { type DriverContext, Operator, type OperatorFactory } from '../../pipeline/operator.js';
import type { Chunk } from '../../wasm/chunk.js';
import { RowBuffer } from '../../wasm/row-buffer.js';
import { Scratch } from '../../wasm/scratch.js';
import { BatchJoin, type JoinContext } from './batch-join.js';
import { type InnerSide, openInnerSide } from './inner-side.js';
import type { NestedLoopJoinSpec } from './join-spec.js';

/** A resumable state machine: it fills a batch of outer rows, probes the inner side once for all of them, and emits. */
class NestedLoopJoin extends Operator {
  override readonly counters = {
    probeBatches: 0,
    tabletsSkipped: 0,
    rowsetsSkipped: 0,
    candidates: 0,
    multiGets: 0,
    valuesFetched: 0,
  };
  private readonly context: JoinContext;
  private inner?: InnerSide;
  private buffer?: RowBuffer;
  /** The rows in the buffer that await a probe. The buffer itself is cleared late, since the last output points into it. */
  private batchRows = 0;
  private input?: Chunk;
  private inputRowsTaken = 0;
  private mustFlush = false;
  private joining?: BatchJoin;

  constructor(spec: NestedLoopJoinSpec, driver: DriverContext) {
    super(driver);
    const { heap, query, counters } = this;
    this.context = {
      spec,
      conditions: spec.conditions.length > 0 ? compilePredicate(spec.conditions, query) : undefined,
      chunkRows: query.settings.chunk_rows,
      counters,
      batchScratch: new Scratch(heap, query.arena),
      pairScratch: new Scratch(heap, query.arena),
    };
  }

  override prepare(): void {
    this.inner = openInnerSide(this.context.spec.inner, this.query, this.counters);
  }

  override hasOutput(): boolean {
    return this.joining !== undefined || this.input !== undefined || (this.mustFlush && this.batchRows > 0);
  }

  override pushChunk(chunk: Chunk): void {
    this.input = chunk;
    this.inputRowsTaken = 0;
    this.mustFlush = false;
  }

  override beginMorsel(): void {
    this.mustFlush = true;
  }

  override setFinishing(): void {
    super.setFinishing();
    this.mustFlush = true;
  }

  override pullChunk(): Chunk | undefined {
    if (!this.joining) {
      if (this.input) this.fillBatch(this.input);
      if (this.mustFlush || this.batchRows === this.query.settings.join_batch_rows) this.probe();
    }
    this.scratch.reset();
    const chunk = this.joining?.next(this.scratch);
    if (this.joining?.isDone) this.joining = undefined;
    return chunk;
  }

  override close(): void {
    this.inner?.close();
    this.buffer?.free();
    this.context.batchScratch.release();
    this.context.pairScratch.release();
  }

  private fillBatch(input: Chunk): void {
    this.buffer ??= new RowBuffer(this.heap, this.query.arena);
    if (this.batchRows === 0) this.buffer.clear();
    const count = Math.min(input.rowCount - this.inputRowsTaken, this.query.settings.join_batch_rows - this.batchRows);
    this.buffer.append(input, this.inputRowsTaken, count);
    this.batchRows += count;
    this.inputRowsTaken += count;
    if (this.inputRowsTaken === input.rowCount) this.input = undefined;
  }

  private probe(): void {
    const { buffer, inner, context } = this;
    if (!buffer || !inner) return;
    context.batchScratch.reset();
    const outer = buffer.view(context.batchScratch);
    this.joining = new BatchJoin(outer, inner.locate(outer, context.batchScratch), context);
    this.batchRows = 0;
  }
}

export const nestedLoopJoinFactory: OperatorFactory<NestedLoopJoinSpec> = {
  create: (spec, driver) => new NestedLoopJoin(spec, driver),
};
