import { compileExpr, compilePredicate } from '../../evaluation/evaluate.js';
import { columnsOfAll, type Expr } from '../../expr/expr.js';
import { type DriverContext, Operator, type OperatorFactory } from '../../pipeline/operator.js';
import type { Steps } from '../../types/steps.js';
import { Chunk } from '../../wasm/chunk.js';
import { Scratch } from '../../wasm/scratch.js';
import { nullVector } from '../../wasm/values.js';
import type { FlatVector } from '../../wasm/vector.js';
import { BatchJoin, type JoinContext } from './batch-join.js';
import { HashInner } from './hash-inner.js';
import { compileSearch, IndexInner, type IndexSearch } from './index-inner.js';
import type { JoinSpec } from './join-spec.js';
import { OuterBatches } from './outer-batches.js';
import { joinWithSoleRow, suitsSoleRow } from './sole-row-join.js';

type Checks = Pick<JoinContext, 'conditions' | 'checked' | 'test'>;

/** A resumable state machine: it takes a batch of outer rows, probes the inner side once for all of them, and emits. */
class Join extends Operator {
  override readonly counters = {
    probeBatches: 0,
    tabletsSkipped: 0,
    rowsetsSkipped: 0,
    candidates: 0,
    multiGets: 0,
    valuesFetched: 0,
  };
  private readonly batches: OuterBatches;
  private readonly search?: IndexSearch;
  /**
   * The checks are indexed by the number of conditions, since a hash table may add some in one run and none in the
   * next.
   */
  private readonly checks: Checks[] = [];
  private context?: JoinContext;
  private joining?: BatchJoin;
  private soleRow?: readonly FlatVector[];
  /** Nothing can match, and only matches count. Being finished from the start retires the outer scan. */
  private isFutile = false;
  /**
   * Where inner rows are put out after the outer ones, this is the range of inner rows that this driver has yet to look
   * at.
   */
  private afterwards?: { readonly inner: HashInner; next: number; end?: number };

  constructor(
    private readonly spec: JoinSpec,
    driver: DriverContext,
  ) {
    super(driver);
    // Only an index gains by a full batch, and only of many rows. Otherwise chunks are taken as they come, with no copy.
    const isBatched = spec.inner.method === 'index' && !this.query.data.isDirect;
    this.batches = new OuterBatches(this.query, isBatched ? this.query.settings.join_batch_rows : undefined);
    this.search = spec.inner.method === 'hash' ? undefined : compileSearch(spec.inner, this.query);
  }

  override prepare(): void {
    const { spec, heap, query, counters, search } = this;
    this.context = this.joining = this.soleRow = this.afterwards = undefined;
    const inner =
      spec.inner.method === 'hash'
        ? new HashInner(spec.inner, query, counters)
        : new IndexInner(spec.inner, search as IndexSearch, query, counters);
    this.checks[inner.conditions.length] ??= this.compileChecks([...inner.conditions, ...spec.conditions]);
    const { conditions, checked, test } = this.checks[inner.conditions.length];
    this.context = {
      spec,
      inner,
      conditions,
      checked,
      test,
      chunkRows: query.settings.chunk_rows,
      counters,
      batchScratch: new Scratch(heap, query.arena),
      pairScratch: new Scratch(heap, query.arena),
    };
    this.isFutile = inner.isEmpty && (spec.outcome === 'inner' || spec.outcome === 'semi' || spec.outcome === 'none');
    if (!(inner instanceof HashInner)) return;
    if (inner.noteMatches) this.afterwards = { inner, next: 0 };
    if (suitsSoleRow(spec)) this.soleRow = inner.soleRow();
  }

  override hasOutput(): boolean {
    return this.joining !== undefined || this.batches.hasWork || (this.isFinishing && this.afterwards !== undefined);
  }

  override isFinished(): boolean {
    return this.isFutile || super.isFinished();
  }

  override pushChunk(chunk: Chunk): void {
    this.batches.push(chunk);
  }

  override beginMorsel(): void {
    this.batches.flush();
  }

  override setFinishing(): void {
    super.setFinishing();
    this.batches.flush();
  }

  override pullChunk(): Chunk | undefined {
    const { context, scratch } = this;
    scratch.reset();
    if (!this.joining && !this.batches.hasWork) return this.pullAfterwards();
    if (!this.joining && context) {
      context.batchScratch.reset();
      const outer = this.batches.take(context.batchScratch);
      if (outer && this.soleRow) return joinWithSoleRow(outer, this.soleRow, context, scratch);
      const loading = outer && context.inner.loadFor?.(outer, context.batchScratch);
      if (outer && loading) this.work = this.startAfter(loading, outer, context);
      else this.joining = outer && new BatchJoin(outer, context);
    }
    const chunk = this.joining?.next(scratch);
    if (this.joining?.isDone) this.joining = undefined;
    return chunk && this.afterwards ? this.withFlatOuterColumns(chunk) : chunk;
  }

  override close(): void {
    this.batches.free();
    this.context?.inner.close();
    this.context?.batchScratch.release();
    this.context?.pairScratch.release();
  }

  private *startAfter(loading: Steps, outer: Chunk, context: JoinContext): Steps {
    yield* loading;
    this.joining = new BatchJoin(outer, context);
  }

  private compileChecks(conditions: readonly Expr[]): Checks {
    const { spec, query } = this;
    return {
      conditions: conditions.length > 0 ? compilePredicate(conditions, query) : undefined,
      checked: columnsOfAll(conditions),
      test: spec.test && compileExpr(spec.test, query),
    };
  }

  /** The outer columns will be NULLs afterwards, and later operators count on a column being lazy always or never. */
  private withFlatOuterColumns({ columns, rowCount }: Chunk): Chunk {
    const { output, outerTypes } = this.spec;
    return new Chunk(
      columns.map((column, position) => (output[position] < outerTypes.length ? column.flat() : column)),
      rowCount,
    );
  }

  private pullAfterwards(): Chunk | undefined {
    const { afterwards, scratch } = this;
    if (!afterwards) return undefined;
    afterwards.end ??= afterwards.inner.finishProbing(this.driver.dop);
    const first = afterwards.next;
    afterwards.next = Math.min(afterwards.end, first + this.query.settings.chunk_rows);
    if (afterwards.next === afterwards.end) this.afterwards = undefined;
    const rows = afterwards.inner.rowsAfterwards(first, afterwards.next - first, scratch);
    if (!rows?.rowCount) return undefined;
    const { output, outerTypes } = this.spec;
    const columns = output.map(
      (position) =>
        rows.columns[position - outerTypes.length] ?? nullVector(scratch, outerTypes[position], rows.rowCount),
    );
    return new Chunk(columns, rows.rowCount);
  }
}

export const joinFactory: OperatorFactory<JoinSpec> = {
  isReusable: true,
  create: (spec, driver) => new Join(spec, driver),
};
