import type { RecordBatch } from 'apache-arrow';
import type { ResultConsumer } from '../pipeline/caller.js';
import type { Column } from '../types/sql-type.js';
import { MAX_CHUNK_ROWS } from '../wasm/chunk.js';
import type { Heap } from '../wasm/heap.js';
import { Cancellation } from './cancellation.js';
import { closedError } from './engine.js';
import { ArrowOutput, type Output } from './output.js';

/** A query runs this far ahead of its reader. A batch this large spreads Arrow's cost for each batch thin. */
const READ_AHEAD_ROWS = 4 * MAX_CHUNK_ROWS;

/** The query's side of a stream. It must not refer to the iterator, or an abandoned one could not be collected. */
export class StreamOutput implements Output {
  readonly cancellation: Cancellation = new Cancellation();
  readonly batches: ArrowOutput = new ArrowOutput();
  ended?: { readonly failure?: { readonly error: unknown } };
  private wakeQuery?: () => void;
  private change?: { readonly promise: Promise<void>; readonly resolve: () => void };

  load(): Promise<void> {
    return this.batches.load();
  }

  open(heap: Heap, columns: readonly Column[], wake: () => void): ResultConsumer {
    const writer = this.batches.open(heap, columns);
    this.wakeQuery = wake;
    return {
      get isFull(): boolean {
        return writer.bufferedRows >= READ_AHEAD_ROWS;
      },
      append: (chunk, scratch): void => {
        writer.append(chunk, scratch);
        this.announce();
      },
    };
  }

  end(failure?: { readonly error: unknown }): void {
    this.ended = { failure };
    this.wakeQuery = undefined;
    this.announce();
  }

  resume(): void {
    this.wakeQuery?.();
  }

  /** Resolves when there are more rows, or the query has ended. */
  nextChange(): Promise<void> {
    if (this.change) return this.change.promise;
    let resolve = (): void => {};
    const promise = new Promise<void>((settle) => {
      resolve = settle;
    });
    this.change = { promise, resolve };
    return promise;
  }

  private announce(): void {
    this.change?.resolve();
    this.change = undefined;
  }
}

const abandonedStreams = new FinalizationRegistry<Cancellation>((cancellation) =>
  cancellation.cancel(closedError('stream')),
);

/** The reader's side of a stream. Leaving it early stops the query, and waits until its memory is free. */
export class BatchStream implements AsyncIterableIterator<RecordBatch> {
  private isClosed = false;

  /** `wait` keeps the process alive meanwhile. A stream that nobody waits for does not. */
  constructor(
    private readonly output: StreamOutput,
    private readonly wait: (change: Promise<void>) => Promise<void>,
  ) {
    abandonedStreams.register(this, output.cancellation);
  }

  [Symbol.asyncIterator](): BatchStream {
    return this;
  }

  async next(): Promise<IteratorResult<RecordBatch, undefined>> {
    const { output } = this;
    while (!this.isClosed) {
      const value = output.cancellation.cancelled ? undefined : output.batches.takeBatch();
      if (value) {
        output.resume();
        return { done: false, value };
      }
      if (output.ended) {
        this.isClosed = true;
        output.cancellation.throwIfCancelled();
        if (output.ended.failure) throw output.ended.failure.error;
      } else {
        await this.wait(output.nextChange());
      }
    }
    return { done: true, value: undefined };
  }

  async return(): Promise<IteratorResult<RecordBatch, undefined>> {
    const { output } = this;
    this.isClosed = true;
    output.cancellation.cancel(closedError('stream'));
    while (!output.ended) await this.wait(output.nextChange());
    return { done: true, value: undefined };
  }
}
