import { AccountLayout } from '../bindings/generated.js';
import type { Heap, Pointer } from './heap.js';

const UNBOUNDED = 2 ** 32 - 1;

/** Why a query did not get memory. */
export interface Refusal {
  /** What it would have held. */
  readonly wanted: number;
  /** What other queries and results held. */
  readonly bytesHeldByOthers: number;
}

/** What one query holds and may hold. The fields are those of `assembly/memory/account.ts`. */
export class MemoryAccount {
  constructor(
    private readonly heap: Heap,
    private readonly arena: Pointer,
  ) {}

  /** A zeroed block that starts with an account, to which all that it will own is charged. */
  static allocateArena(heap: Heap, bytes: number = AccountLayout.byteLength): Pointer {
    const arena = heap.allocateZeroed(0, bytes);
    heap.set(arena + AccountLayout.allowance, UNBOUNDED);
    heap.set(arena + AccountLayout.pauseAbove, UNBOUNDED);
    heap.kernels.openAccount(arena);
    return arena;
  }

  get held(): number {
    return this.heap.get(this.arena + AccountLayout.held);
  }

  get refusal(): Refusal | undefined {
    const wanted = this.heap.get(this.arena + AccountLayout.wanted);
    return wanted === 0
      ? undefined
      : { wanted, bytesHeldByOthers: this.heap.get(this.arena + AccountLayout.bytesHeldByOthers) };
  }

  get isPaused(): boolean {
    return this.heap.atomicGet(this.arena + AccountLayout.pauseAbove) === 0;
  }

  get mustPause(): boolean {
    return this.held > this.heap.get(this.arena + AccountLayout.pauseAbove);
  }

  restrict(allowance: number, margin: number): void {
    this.heap.set(this.arena + AccountLayout.allowance, Math.min(allowance, UNBOUNDED));
    this.heap.set(this.arena + AccountLayout.margin, margin);
  }

  /** Returns false if it was paused already. */
  pause(): boolean {
    return this.heap.atomicSwap(this.arena + AccountLayout.pauseAbove, 0) !== 0;
  }

  pauseAbove(bytes: number): void {
    this.heap.atomicSet(this.arena + AccountLayout.pauseAbove, Math.min(bytes, UNBOUNDED));
  }
}
