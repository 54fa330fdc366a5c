import type { Heap, Pointer } from '../wasm/heap.js';
import { wordLayout } from '../wasm/word-layout.js';
import { Parcel } from './parcel.js';

/** A whole morsel of chunks, so that a driver whose turn has not come can finish the one it has. */
export const MAX_TOKENS = 32;
/** One chunk in use and the next waiting. The limiter starts here, until it has seen a row's width. */
const MIN_TOKENS = 2;
const MAX_BUDGET_BYTES = 2 ** 24;
/** Many buffers may be filling at once. */
const BUDGET_SHARE_OF_LIMIT = 1 / 32;

const Limiter = wordLayout('held', 'capacity', 'rowBytes');

/** Hands out one token for each buffered chunk. It lives in linear memory, which starts zeroed. */
export class ChunkLimiter {
  static readonly byteLength: number = Limiter.byteLength;

  constructor(
    private readonly heap: Heap,
    private readonly address: Pointer,
    private readonly chunkRows: number,
  ) {}

  get capacity(): number {
    return this.heap.atomicGet(this.address + Limiter.capacity) || MIN_TOKENS;
  }

  get hasToken(): boolean {
    return this.heap.atomicGet(this.address + Limiter.held) < this.capacity;
  }

  tryAcquire(): boolean {
    for (;;) {
      const held = this.heap.atomicGet(this.address + Limiter.held);
      if (held >= this.capacity) return false;
      if (this.heap.atomicReplace(this.address + Limiter.held, held, held + 1)) return true;
    }
  }

  release(): void {
    this.heap.atomicAdd(this.address + Limiter.held, -1);
  }

  /** Fits the capacity to the budget, by a running mean of the row width. A race only loses one sample. */
  observe(parcel: Pointer): void {
    const { heap, address } = this;
    const seen = Math.ceil(heap.get(parcel + Parcel.bytes) / heap.get(parcel + Parcel.rowCount));
    const rowBytes = Math.ceil(((heap.atomicGet(address + Limiter.rowBytes) || seen) * 3 + seen) / 4);
    const budget = Math.min(MAX_BUDGET_BYTES, heap.limit * BUDGET_SHARE_OF_LIMIT);
    const fitting = Math.floor(budget / (rowBytes * this.chunkRows));
    heap.atomicSet(address + Limiter.rowBytes, rowBytes);
    heap.atomicSet(address + Limiter.capacity, Math.max(MIN_TOKENS, Math.min(MAX_TOKENS, fitting)));
  }
}
