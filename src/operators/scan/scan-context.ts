import type { QueryContext } from '../../pipeline/query-context.js';
import { captureRowset, releaseRowset } from '../../storage/rowset.js';
import type { Heap, Pointer } from '../../wasm/heap.js';
import { wordLayout } from '../../wasm/word-layout.js';
import { MorselQueue } from './morsel-queue.js';

/** In memory this is followed by the contexts. */
const Contexts = wordLayout('count', 'areIndividual');
/** In memory this is followed by the morsel queue. `captured` is an array of rowsets. */
const Context = wordLayout('references', 'isPrepared', 'captured', 'capturedCount');
const CONTEXT_BYTES = Context.byteLength + MorselQueue.byteLength;

/**
 * What the two pipelines of a scan share, in linear memory: the captured rowsets and the morsel queue.
 * With a shared queue there is one context. With individual queues each driver has its own.
 */
export class ScanContext {
  readonly queue: MorselQueue;

  private constructor(
    private readonly heap: Heap,
    private readonly address: Pointer,
    readonly isIndividual: boolean,
  ) {
    this.queue = new MorselQueue(heap, address + Context.byteLength);
  }

  /** Each starts with one reference for its prepare driver, and one for the scan that has yet to start. */
  static create(query: QueryContext, slot: number, count: number, areIndividual: boolean): void {
    const { heap } = query;
    const contexts = heap.allocateZeroed(query.arena, Contexts.byteLength + count * CONTEXT_BYTES);
    heap.set(contexts + Contexts.count, count);
    heap.set(contexts + Contexts.areIndividual, Number(areIndividual));
    query.setSlot(slot, contexts);
    for (const { address } of ScanContext.allOf(query, slot)) heap.set(address + Context.references, 2);
  }

  /** Gives no contexts if the prepare pipeline never started. */
  static allOf(query: QueryContext, slot: number): ScanContext[] {
    const { heap } = query;
    const contexts = query.getSlot(slot);
    const all: ScanContext[] = [];
    for (let index = 0; contexts && index < heap.get(contexts + Contexts.count); index++) {
      const address = contexts + Contexts.byteLength + index * CONTEXT_BYTES;
      all.push(new ScanContext(heap, address, heap.get(contexts + Contexts.areIndividual) !== 0));
    }
    return all;
  }

  get isPrepared(): boolean {
    return this.heap.atomicGet(this.address + Context.isPrepared) !== 0;
  }

  markPrepared(): void {
    this.heap.atomicSet(this.address + Context.isPrepared, 1);
  }

  capture(rowsets: readonly Pointer[], arena: Pointer): void {
    const { heap, address } = this;
    const captured = heap.allocate(arena, rowsets.length * 4);
    heap.u32.set(rowsets, captured >>> 2);
    for (const rowset of rowsets) captureRowset(heap, rowset);
    heap.set(address + Context.captured, captured);
    heap.atomicSet(address + Context.capturedCount, rowsets.length);
  }

  retain(): void {
    this.heap.atomicAdd(this.address + Context.references, 1);
  }

  release(): void {
    if (this.heap.atomicAdd(this.address + Context.references, -1) === 1) this.finish();
  }

  /** Lets go of the rowsets. After a failure this comes whatever references are left, and a second call does nothing. */
  finish(): void {
    const { heap, address } = this;
    const count = heap.atomicSwap(address + Context.capturedCount, 0);
    const captured = heap.get(address + Context.captured);
    for (let index = 0; index < count; index++) releaseRowset(heap, heap.get(captured + index * 4));
  }
}
