import type { Heap, Pointer } from '../wasm/heap.js';
import { wordLayout } from '../wasm/word-layout.js';
import { MAX_TOKENS } from './chunk-limiter.js';

/**
 * In memory this is followed by a ring of parcels, in which 0 is an empty place. A limiter keeps it from overflowing.
 */
const Queue = wordLayout('pushed', 'taken');

/** A queue in linear memory, which any driver may push to and one takes from. Its memory starts zeroed. */
export class ParcelQueue {
  static readonly byteLength: number = Queue.byteLength + MAX_TOKENS * 4;

  constructor(
    private readonly heap: Heap,
    private readonly address: Pointer,
  ) {}

  push(parcel: Pointer): void {
    this.heap.atomicSet(this.placeOf(this.heap.atomicAdd(this.address + Queue.pushed, 1)), parcel);
  }

  /** The oldest parcel, or 0. */
  peek(): Pointer {
    return this.heap.atomicGet(this.placeOf(this.heap.get(this.address + Queue.taken)));
  }

  /** Call this only after `peek` has seen a parcel. */
  take(): Pointer {
    return this.heap.atomicSwap(this.placeOf(this.heap.atomicAdd(this.address + Queue.taken, 1)), 0);
  }

  private placeOf(count: number): Pointer {
    return this.address + Queue.byteLength + (count % MAX_TOKENS) * 4;
  }
}
