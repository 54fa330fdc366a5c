// Brings the rows of a pipeline's drivers to the calling thread, in the order of their morsels. Each driver has a lane:
// a bounded queue, which is its part of the reorder window, and the number of the morsel that it is working on.

import { ChunkLimiter } from '../pipeline/chunk-limiter.js';
import { type DriverContext, Operator, type OperatorFactory, type OperatorSpec } from '../pipeline/operator.js';
import { openParcel, Parcel, packParcel } from '../pipeline/parcel.js';
import { ParcelQueue } from '../pipeline/parcel-queue.js';
import type { QueryContext } from '../pipeline/query-context.js';
import type { SqlType } from '../types/sql-type.js';
import type { Chunk } from '../wasm/chunk.js';
import type { Pointer } from '../wasm/heap.js';
import { wordLayout } from '../wasm/word-layout.js';
import { readWordList, writeWordList } from '../wasm/word-list.js';

export interface GatherSinkSpec extends OperatorSpec {
  readonly kind: 'gatherSink';
  readonly slot: number;
}

export interface GatherSourceSpec extends OperatorSpec {
  readonly kind: 'gatherSource';
  readonly slot: number;
  readonly types: readonly SqlType[];
}

/** `lanes` is a list of each driver's lane. `isAbandoned` is set once the calling thread wants no more rows. */
const Gather = wordLayout('lanes', 'isAbandoned');
const LaneRecord = wordLayout('morsel', 'limiter', 'queue');

/** The morsel of a driver that has ended. */
const PAST_ALL_MORSELS = 2 ** 32 - 1;

interface Lane {
  readonly morsel: Pointer;
  readonly limiter: ChunkLimiter;
  readonly queue: ParcelQueue;
}

function allocateLane({ heap, arena }: QueryContext): Pointer {
  const lane = heap.allocateZeroed(arena, LaneRecord.byteLength);
  heap.set(lane + LaneRecord.limiter, heap.allocateZeroed(lane, ChunkLimiter.byteLength));
  heap.set(lane + LaneRecord.queue, heap.allocateZeroed(lane, ParcelQueue.byteLength));
  return lane;
}

function lanesOf({ heap, settings }: QueryContext, gather: Pointer): Lane[] {
  return readWordList(heap, heap.get(gather + Gather.lanes)).map((lane) => ({
    morsel: lane + LaneRecord.morsel,
    limiter: new ChunkLimiter(heap, heap.get(lane + LaneRecord.limiter), settings.chunk_rows),
    queue: new ParcelQueue(heap, heap.get(lane + LaneRecord.queue)),
  }));
}

class GatherSink extends Operator {
  private readonly gather: Pointer;
  private readonly lane: Lane;

  constructor({ slot }: GatherSinkSpec, driver: DriverContext) {
    super(driver);
    this.gather = this.query.getSlot(slot);
    this.lane = lanesOf(this.query, this.gather)[driver.index];
  }

  override needsInput(): boolean {
    return this.lane.limiter.hasToken;
  }

  override isFinished(): boolean {
    return this.isFinishing || this.heap.atomicGet(this.gather + Gather.isAbandoned) !== 0;
  }

  override beginMorsel(morsel: number): void {
    this.heap.atomicSet(this.lane.morsel, morsel);
    this.query.wake();
  }

  override pushChunk(chunk: Chunk): void {
    const { heap, query, lane } = this;
    const parcel = packParcel(heap, query.arena, chunk, heap.get(lane.morsel));
    // No other driver takes this lane's tokens, so the one that `needsInput` saw is still there.
    lane.limiter.tryAcquire();
    lane.limiter.observe(parcel);
    lane.queue.push(parcel);
    query.wake();
  }

  override close(): void {
    this.counters.bufferCapacity = this.lane.limiter.capacity;
    this.beginMorsel(PAST_ALL_MORSELS);
  }
}

class GatherSource extends Operator {
  override readonly counters = { multiGets: 0, valuesFetched: 0 };
  private readonly gather: Pointer;
  private readonly lanes: Lane[];
  private lastTaken: Pointer = 0;

  constructor(
    private readonly spec: GatherSourceSpec,
    driver: DriverContext,
  ) {
    super(driver);
    this.gather = this.query.getSlot(spec.slot);
    this.lanes = lanesOf(this.query, this.gather);
  }

  override hasOutput(): boolean {
    return this.nextLane() !== undefined;
  }

  override isFinished(): boolean {
    return this.lanes.every(({ morsel, queue }) => this.heap.atomicGet(morsel) === PAST_ALL_MORSELS && !queue.peek());
  }

  override pullChunk(): Chunk | undefined {
    const lane = this.nextLane();
    if (!lane) return undefined;
    if (this.lastTaken) this.heap.free(this.lastTaken);
    this.scratch.reset();
    this.lastTaken = lane.queue.take();
    lane.limiter.release();
    this.query.wake();
    return openParcel(this.lastTaken, this.spec.types, this.scratch, this.counters);
  }

  /** This is how a LIMIT stops the scans on other threads. */
  override close(): void {
    this.heap.atomicSet(this.gather + Gather.isAbandoned, 1);
    this.query.wake();
  }

  /** The lane with the earliest chunk, unless an empty one may still bring an earlier. */
  private nextLane(): Lane | undefined {
    let earliest = Infinity;
    let next: Lane | undefined;
    for (const lane of this.lanes) {
      // The number must be read before the queue, since a morsel's chunks are queued before the number moves on.
      const working = this.heap.atomicGet(lane.morsel);
      const parcel = lane.queue.peek();
      // An empty lane ranks just after its morsel. A driver that has not started still shows morsel 0, and must not
      // block that morsel's real chunks.
      const rank = parcel ? this.heap.get(parcel + Parcel.morsel) : working + 0.5;
      if (rank >= earliest) continue;
      earliest = rank;
      next = parcel ? lane : undefined;
    }
    return next;
  }
}

export const gatherSinkFactory: OperatorFactory<GatherSinkSpec> = {
  share({ slot }, query, dop) {
    const { heap, arena } = query;
    const gather = heap.allocateZeroed(arena, Gather.byteLength);
    const lanes = Array.from({ length: dop }, () => allocateLane(query));
    heap.set(gather + Gather.lanes, writeWordList(heap, gather, lanes));
    query.setSlot(slot, gather);
  },
  create: (spec, driver) => new GatherSink(spec, driver),
};

export const gatherSourceFactory: OperatorFactory<GatherSourceSpec> = {
  create: (spec, driver) => new GatherSource(spec, driver),
};
