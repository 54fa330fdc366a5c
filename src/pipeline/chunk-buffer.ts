import type { FetchCounters } from '../storage/stored-rows.js';
import type { SqlType } from '../types/sql-type.js';
import type { Chunk } from '../wasm/chunk.js';
import type { Heap, Pointer } from '../wasm/heap.js';
import type { Scratch } from '../wasm/scratch.js';
import { wordLayout } from '../wasm/word-layout.js';
import { ChunkLimiter } from './chunk-limiter.js';
import type { DriverContext } from './operator.js';
import { openParcel, packParcel } from './parcel.js';
import { ParcelQueue } from './parcel-queue.js';
import type { QueryContext } from './query-context.js';

/** The balanced chunk buffer, as one driver of a scan sees it: it puts in what it reads, and takes out its share. */
export interface ChunkBuffer {
  readonly capacity: number;
  readonly hasRoom: boolean;
  readonly hasChunk: boolean;
  /** Whether no chunk will come to this driver any more. */
  readonly isDrained: boolean;
  /** Takes a token for one read. `put` must follow, with or without a chunk. */
  reserve(): boolean;
  put(chunk: Chunk | undefined): void;
  /** The chunk is valid until the next `take`. */
  take(scratch: Scratch): Chunk | undefined;
  /** This driver will read no more. */
  finishInput(): void;
}

/** Hands a chunk to the driver that read it, with no copy. */
export class DirectBuffer implements ChunkBuffer {
  readonly capacity = 1;
  private chunk?: Chunk;
  private isInputActive = true;

  get hasRoom(): boolean {
    return !this.chunk;
  }

  get hasChunk(): boolean {
    return this.chunk !== undefined;
  }

  get isDrained(): boolean {
    return !this.isInputActive && !this.chunk;
  }

  reserve(): boolean {
    return this.hasRoom;
  }

  put(chunk: Chunk | undefined): void {
    this.chunk = chunk;
  }

  take(): Chunk | undefined {
    const { chunk } = this;
    this.chunk = undefined;
    return chunk;
  }

  finishInput(): void {
    this.isInputActive = false;
  }
}

/** In memory this is followed by the limiter, and then a queue for each driver. */
const Shared = wordLayout('activeInputs', 'dealt', 'isAbandoned');

/** Deals chunks to all drivers in turn, which spreads a narrow scan over an expensive join. It loses their order. */
export class RoundRobinBuffer implements ChunkBuffer {
  private readonly heap: Heap;
  private readonly limiter: ChunkLimiter;
  private readonly queues: ParcelQueue[];
  private readonly inbox: ParcelQueue;
  private lastTaken: Pointer = 0;

  constructor(
    private readonly driver: DriverContext,
    private readonly shared: Pointer,
    private readonly types: readonly SqlType[],
    private readonly counters: FetchCounters,
  ) {
    const { heap, settings } = driver.query;
    this.heap = heap;
    this.limiter = new ChunkLimiter(heap, shared + Shared.byteLength, settings.chunk_rows);
    this.queues = Array.from({ length: driver.dop }, (_, index) => new ParcelQueue(heap, queueOf(shared, index)));
    this.inbox = this.queues[driver.index];
  }

  static share({ heap, arena }: QueryContext, dop: number, inputCount: number = dop): Pointer {
    const shared = heap.allocateZeroed(arena, queueOf(0, dop));
    heap.set(shared + Shared.activeInputs, inputCount);
    return shared;
  }

  get capacity(): number {
    return this.limiter.capacity;
  }

  get hasRoom(): boolean {
    return this.limiter.hasToken;
  }

  get hasChunk(): boolean {
    return this.inbox.peek() !== 0;
  }

  /**
   * The inputs must be read before the queue, since a sibling's last chunk is queued before its input counts as
   * finished.
   */
  get isDrained(): boolean {
    return this.heap.atomicGet(this.shared + Shared.activeInputs) === 0 && !this.hasChunk;
  }

  reserve(): boolean {
    return this.limiter.tryAcquire();
  }

  put(chunk: Chunk | undefined): void {
    const { query } = this.driver;
    if (chunk && chunk.rowCount > 0) {
      const parcel = packParcel(this.heap, query.arena, chunk, 0);
      this.limiter.observe(parcel);
      this.queues[this.heap.atomicAdd(this.shared + Shared.dealt, 1) % this.queues.length].push(parcel);
    } else {
      this.limiter.release();
    }
    query.wake();
  }

  take(scratch: Scratch): Chunk | undefined {
    if (!this.hasChunk) return undefined;
    if (this.lastTaken) this.heap.free(this.lastTaken);
    this.lastTaken = this.inbox.take();
    this.limiter.release();
    this.driver.query.wake();
    return openParcel(this.lastTaken, this.types, scratch, this.counters);
  }

  addInputs(count: number): void {
    this.heap.atomicAdd(this.shared + Shared.activeInputs, count);
  }

  finishInput(): void {
    this.addInputs(-1);
    this.driver.query.wake();
  }

  /** Tells the inputs of other pipelines that no more chunks are wanted. */
  abandon(): void {
    this.heap.atomicSet(this.shared + Shared.isAbandoned, 1);
    this.driver.query.wake();
  }

  get isAbandoned(): boolean {
    return this.heap.atomicGet(this.shared + Shared.isAbandoned) !== 0;
  }
}

function queueOf(shared: Pointer, driver: number): Pointer {
  return shared + Shared.byteLength + ChunkLimiter.byteLength + driver * ParcelQueue.byteLength;
}
