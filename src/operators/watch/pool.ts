import { PoolLayout } from '../../bindings/generated.js';
import type { Heap, Pointer } from '../../wasm/heap.js';

const FIRST_PAGE_BYTES = 2 ** 9;
const MAX_PAGE_BYTES = 2 ** 20;

/** Gives pages to the `Pool` of assembly/watch/pool.ts. They last as long as its owner. */
export class Pool {
  private readonly address: Pointer;
  private pageBytes = FIRST_PAGE_BYTES;

  constructor(
    private readonly heap: Heap,
    owner: Pointer,
  ) {
    this.address = heap.allocateZeroed(owner, PoolLayout.byteLength);
  }

  /**
   * Runs a kernel until it has done `count` rows. The kernel starts after `first` rows, and returns how many are done.
   */
  run(count: number, kernel: (pool: Pointer, first: number) => number): void {
    for (let row = kernel(this.address, 0); row < count; row = kernel(this.address, row)) this.addPage();
  }

  private addPage(): void {
    const { heap, address } = this;
    const bytes = Math.max(this.pageBytes, heap.get(address + PoolLayout.wanted));
    const page = heap.allocateZeroed(address, bytes);
    heap.set(address + PoolLayout.next, page);
    heap.set(address + PoolLayout.end, page + bytes);
    this.pageBytes = Math.min(2 * this.pageBytes, MAX_PAGE_BYTES);
  }
}
