// UNION ALL. Each branch is a pipeline, which puts its chunks in one bounded buffer; the union's readers take them out.

import { RoundRobinBuffer } from '../pipeline/chunk-buffer.js';
import { type DriverContext, Operator, type OperatorFactory, type OperatorSpec } from '../pipeline/operator.js';
import type { QueryContext } from '../pipeline/query-context.js';
import type { FetchCounters } from '../storage/stored-rows.js';
import type { SqlType } from '../types/sql-type.js';
import { Chunk } from '../wasm/chunk.js';

export interface UnionChannel {
  readonly slot: number;
  readonly types: readonly SqlType[];
  readonly branchCount: number;
  /** Whether every thread reads, which loses the rows' order. */
  readonly isDealt: boolean;
}

export interface UnionSinkSpec extends OperatorSpec, UnionChannel {
  readonly kind: 'unionSink';
}

export interface UnionSourceSpec extends OperatorSpec, UnionChannel {
  readonly kind: 'unionSource';
}

function readerCountOf({ isDealt }: UnionChannel, query: QueryContext): number {
  return isDealt ? query.data.threads : 1;
}

/** The first branch or the readers may start first. A branch that has not started counts as one active input. */
function shareBuffer(channel: UnionChannel, query: QueryContext): void {
  if (query.getSlot(channel.slot)) return;
  query.setSlot(channel.slot, RoundRobinBuffer.share(query, readerCountOf(channel, query), channel.branchCount));
}

function openBuffer(channel: UnionChannel, query: QueryContext, index = 0): RoundRobinBuffer {
  const reader = { query, index, dop: readerCountOf(channel, query) };
  const noLazyColumns: FetchCounters = { multiGets: 0, valuesFetched: 0 };
  return new RoundRobinBuffer(reader, query.getSlot(channel.slot), channel.types, noLazyColumns);
}

class UnionSink extends Operator {
  private readonly buffer: RoundRobinBuffer;
  /** Waits for a token. To take one any sooner could starve a sibling that this driver is waiting for. */
  private held?: Chunk;

  constructor(spec: UnionSinkSpec, driver: DriverContext) {
    super(driver);
    this.buffer = openBuffer(spec, this.query);
  }

  override hasOutput(): boolean {
    return this.held !== undefined && this.buffer.hasRoom;
  }

  override needsInput(): boolean {
    return !this.held;
  }

  override isFinished(): boolean {
    return this.buffer.isAbandoned || (this.isFinishing && !this.held);
  }

  /** Lazy columns are read here, since the next branch's would be of another table. */
  override pushChunk({ columns, rowCount }: Chunk): void {
    this.held = new Chunk(
      columns.map((column) => column.flat()),
      rowCount,
    );
  }

  override pullChunk(): undefined {
    if (!this.buffer.reserve()) return;
    this.buffer.put(this.held);
    this.held = undefined;
  }

  override close(): void {
    this.buffer.finishInput();
  }
}

class UnionSource extends Operator {
  private readonly buffer: RoundRobinBuffer;

  constructor(spec: UnionSourceSpec, driver: DriverContext) {
    super(driver);
    this.buffer = openBuffer(spec, this.query, driver.index);
  }

  override hasOutput(): boolean {
    return this.buffer.hasChunk;
  }

  override isFinished(): boolean {
    return this.buffer.isDrained;
  }

  override pullChunk(): Chunk | undefined {
    this.scratch.reset();
    return this.buffer.take(this.scratch);
  }

  /** This is how a LIMIT stops the branches. */
  override close(): void {
    this.buffer.abandon();
  }
}

export const unionSinkFactory: OperatorFactory<UnionSinkSpec> = {
  share(spec, query, dop) {
    shareBuffer(spec, query);
    openBuffer(spec, query).addInputs(dop - 1);
  },
  create: (spec, driver) => new UnionSink(spec, driver),
};

export const unionSourceFactory: OperatorFactory<UnionSourceSpec> = {
  parallelism: readerCountOf,
  share: shareBuffer,
  create: (spec, driver) => new UnionSource(spec, driver),
};
