import type { Steps } from '../types/steps.js';
import type { Chunk } from '../wasm/chunk.js';
import type { Heap } from '../wasm/heap.js';
import { Scratch } from '../wasm/scratch.js';
import type { QueryContext } from './query-context.js';

export interface DriverContext {
  readonly query: QueryContext;
  /** Which of its pipeline's drivers this is. Driver 0 runs on the calling thread. */
  readonly index: number;
  /** Degree of parallelism: how many drivers the pipeline has. */
  readonly dop: number;
}

/**
 * One stage of one driver. Operators never block and never call each other: the driver asks, and moves the chunks.
 * The defaults suit a sink. `prepare`, `setFinishing` and `close` run once each and in that order, after success,
 * error and cancel alike. Only when a `prepare` throws do the later operators of that driver go without theirs.
 */
export abstract class Operator {
  /** Work done, as `EXPLAIN ANALYZE` shows it. */
  readonly counters: Record<string, number> = {};
  /** Choices made at run time, as `EXPLAIN ANALYZE` shows them. */
  readonly choices: Record<string, string> = {};
  /**
   * A source's current morsel. Numbers grow in the source's order, and the pull that changes it gives no rows. An
   * operator that holds the rows of many morsels has one too, and is the source of the morsels for those after it.
   */
  morsel?: number;
  /** The driver runs these steps to their end before it asks or tells the operator anything else but to stop. */
  work?: Steps;
  protected readonly query: QueryContext;
  protected readonly heap: Heap;
  /** This is the memory of the chunk being made. The operator resets it, and the driver releases it. */
  readonly scratch: Scratch;
  isFinishing = false;

  constructor(protected readonly driver: DriverContext) {
    this.query = driver.query;
    this.heap = driver.query.heap;
    this.scratch = new Scratch(this.heap, driver.query.arena);
  }

  /** Comes before the first chunk. Whatever can fail belongs here, not in the constructor. */
  prepare(): void {}

  /** Whether `pullChunk` would get anywhere. An operator that makes another's answer change calls `query.wake`. */
  hasOutput(): boolean {
    return false;
  }

  /** Whether it can take a chunk. It must have let go of the last one, whose memory is about to be reused. */
  needsInput(): boolean {
    return !this.hasOutput();
  }

  /** Whether no more output will come. The operators before a finished one are retired. */
  isFinished(): boolean {
    return this.isFinishing && !this.hasOutput();
  }

  /** Does a bounded amount of work, which may give no rows. The chunk is valid until the next pull. */
  pullChunk(): Chunk | undefined {
    return undefined;
  }

  /** The chunk has at least one row. */
  pushChunk(_chunk: Chunk): void {}

  /**
   * This is called only where drivers must keep the source's order. Rows held back for a batch must go on before this
   * morsel's come.
   */
  beginMorsel(_morsel: number): void {}

  /**
   * No more input will come. This also happens on an error, a cancel or a retirement, so it must be cheap and must not
   * throw: anything more goes into `work`, which is then dropped.
   */
  setFinishing(): void {
    this.isFinishing = true;
  }

  /** This must not throw, even when `prepare` did or never ran. Memory in the query's arena needs no freeing. */
  close(): void {}

  /** Begins another life, in the next run of a small statement. Only an operator whose factory `isReusable` has one. */
  revive(): void {
    this.isFinishing = false;
    this.work = undefined;
    this.scratch.moveTo(this.query.arena);
  }
}

/** Marks an operator as part of a view that hides rows from its reader. */
export interface Seal {
  readonly view: string;
  readonly timezone: string;
}

/** Plain data, from which each thread makes its own operators. */
export interface OperatorSpec {
  readonly kind: string;
  /** The operator's line in `EXPLAIN`. */
  readonly title: string;
  readonly seal?: Seal;
}

export interface OperatorFactory<Spec extends OperatorSpec> {
  /** The factory's operators keep nothing of a run but what they have compiled, since `prepare` sets all the rest. */
  readonly isReusable?: boolean;
  /** A source says here, when its pipeline starts, how many drivers it could keep busy. The default is one. */
  parallelism?(spec: Spec, query: QueryContext): number;
  /**
   * Lays out what the drivers share, and puts it in a slot. It is called on the calling thread, before the drivers are
   * made.
   */
  share?(spec: Spec, query: QueryContext, dop: number): void;
  /**
   * This is called on the calling thread once every driver of the query has ended, whether or not this pipeline ran.
   */
  release?(spec: Spec, query: QueryContext): void;
  create(spec: Spec, driver: DriverContext): Operator;
}
