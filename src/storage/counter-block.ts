// A sequence's counter is one block of shared memory, so every thread draws from it. No version holds its value: as in
// other databases, a rollback gives no number back.

import type { SequenceOptions } from '../sql/ast.js';
import type { Heap, Pointer } from '../wasm/heap.js';

// The block's layout. The numbers have 64 bits, and the lock and the flags 32.
export const COUNTER = { value: 0, min: 8, max: 16, increment: 24, lock: 32, isTaken: 36, cycles: 40 } as const;
const BYTES = 48;

/** Owns a counter's block, from its first use until no manifest lists its sequence. */
export class CounterBlock {
  private address: Pointer = 0;
  private holders = 0;

  constructor(private readonly options: SequenceOptions) {}

  get isUsed(): boolean {
    return this.address !== 0;
  }

  addressIn(heap: Heap): Pointer {
    if (this.address) return this.address;
    const { start, min, max, increment, cycles } = this.options;
    this.address = heap.allocateZeroed(0, BYTES);
    for (const [position, value] of [start, min, max, increment].entries())
      heap.setInt64(this.address + position * 8, value);
    heap.set(this.address + COUNTER.cycles, Number(cycles));
    return this.address;
  }

  retain(): void {
    this.holders++;
  }

  release(heap: Heap): void {
    if (--this.holders === 0 && this.address) heap.free(this.address);
  }
}
