import { Cancellation } from '../engine/cancellation.js';
import { closedError } from '../engine/engine.js';
import type { HeldResult } from '../engine/held-result.js';
import type { BatchOutput, Output } from '../engine/output.js';
import type { StreamReader } from '../engine/ticket.js';
import type { ResultConsumer } from '../pipeline/caller.js';
import type { WorkerPool } from '../pipeline/worker-pool.js';
import type { Column } from '../types/sql-type.js';
import { MAX_CHUNK_ROWS } from '../wasm/chunk.js';
import type { Heap } from '../wasm/heap.js';

/** A query runs this far ahead of its reader. A batch this large spreads Arrow's cost for each batch thin. */
const READ_AHEAD_ROWS = 4 * MAX_CHUNK_ROWS;

/** The query's side of a stream. It must not refer to the iterator, or an abandoned one could not be collected. */
export class StreamOutput<Batch> implements Output, StreamReader {
  readonly cancellation: Cancellation = new Cancellation();
  /** This is set until the query ends. */
  workers?: WorkerPool;
  ended?: { readonly failure?: { readonly error: unknown } };
  idleSince?: number;
  mayDeliver?: () => boolean;
  private onWanted?: () => void;
  private wakeQuery?: () => void;
  private readonly waiters: (() => void)[] = [];

  /** `whenHeld` counts the rows of a write. */
  constructor(
    private readonly batches: BatchOutput<Batch>,
    private readonly whenHeld: () => HeldResult,
  ) {}

  /** Only rows that are held back pile up. */
  get heldResult(): HeldResult | undefined {
    return this.batches.heldResult;
  }

  get reader(): StreamReader {
    return this;
  }

  load(): Promise<void> | undefined {
    return this.batches.load?.();
  }

  holdBack(): void {
    this.batches.heldResult ??= this.whenHeld();
  }

  open(heap: Heap, columns: readonly Column[]): ResultConsumer {
    const { batches } = this;
    const writer = batches.open(heap, columns);
    const readAheadRows = this.heldResult ? Infinity : READ_AHEAD_ROWS;
    return {
      get isFull(): boolean {
        return batches.bufferedRows >= readAheadRows;
      },
      attach: (wake): void => {
        this.wakeQuery = wake;
      },
      append: (chunk, scratch): void => {
        writer.append(chunk, scratch);
        if (batches.bufferedRows >= readAheadRows) this.setIdle(true);
        this.wake();
      },
    };
  }

  rewind(): void {
    this.batches.rewind();
    this.setIdle(false);
  }

  whenWanted(): Promise<void> | undefined {
    // A write must not keep the writers' turn until somebody reads its rows.
    if (this.waiters.length > 0 || this.heldResult) return undefined;
    return new Promise((resolve) => {
      this.onWanted = resolve;
      this.cancellation.onCancel(() => resolve());
    });
  }

  end(failure?: { readonly error: unknown }): void {
    this.ended = { failure };
    this.wakeQuery = this.mayDeliver = this.workers = undefined;
    this.wake();
  }

  takeBatch(): Batch | undefined {
    const isWithheld = this.cancellation.cancelled || (this.heldResult && (!this.ended || this.ended.failure));
    if (isWithheld || this.batches.bufferedRows === 0 || this.mayDeliver?.() === false) return undefined;
    const batch = this.batches.takeBatch();
    this.setIdle(false);
    this.wakeQuery?.();
    return batch;
  }

  /** Resolves when there are more rows, or the query has ended. A stream keeps the process alive only meanwhile. */
  nextChange(): Promise<void> {
    const change = new Promise<void>((resolve) => this.waiters.push(resolve));
    this.onWanted?.();
    return this.workers?.keepAliveDuring(change) ?? change;
  }

  /** A query does not run while it waits for its reader. */
  private setIdle(isIdle: boolean): void {
    if (isIdle === (this.idleSince !== undefined)) return;
    this.idleSince = isIdle ? performance.now() : undefined;
    if (isIdle) this.cancellation.deadline?.pause();
    else this.cancellation.deadline?.resume();
  }

  wake(): void {
    for (const resolve of this.waiters.splice(0)) resolve();
  }
}

const abandonedStreams = new FinalizationRegistry<Cancellation>((cancellation) =>
  cancellation.cancel(closedError('stream')),
);

/** The reader's side of a stream. Leaving it early stops the query, and waits until its memory is free. */
export class BatchStream<Batch> implements AsyncIterableIterator<Batch> {
  private isClosed = false;

  constructor(private readonly output: StreamOutput<Batch>) {
    abandonedStreams.register(this, output.cancellation);
  }

  [Symbol.asyncIterator](): BatchStream<Batch> {
    return this;
  }

  async next(): Promise<IteratorResult<Batch, undefined>> {
    const { output } = this;
    while (!this.isClosed) {
      const value = output.takeBatch();
      if (value) return { done: false, value };
      if (output.ended) {
        this.isClosed = true;
        output.cancellation.throwIfCancelled();
        if (output.ended.failure) throw output.ended.failure.error;
      } else {
        await output.nextChange();
      }
    }
    return { done: true, value: undefined };
  }

  async return(): Promise<IteratorResult<Batch, undefined>> {
    const { output } = this;
    this.isClosed = true;
    output.cancellation.cancel(closedError('stream'));
    while (!output.ended) await output.nextChange();
    return { done: true, value: undefined };
  }
}
