import type { Heap, Pointer } from './heap.js';

/** Enough for the chunks of a point query, which then allocates once for each operator. */
const FIRST_PAGE_BYTES = 4096;

export function bitmapBytes(rowCount: number): number {
  return ((rowCount + 63) >>> 6) << 3;
}

export function alignTo16(bytes: number): number {
  return Math.ceil(bytes / 16) * 16;
}

/** Room for the vectors of one chunk at a time. `reset` reuses it, so a stream of chunks runs in constant memory. */
export class Scratch {
  private readonly fullPages: Pointer[] = [];
  private page: Pointer = 0;
  private pageBytes = 0;
  private usedBytes = 0;

  constructor(
    readonly heap: Heap,
    public owner: Pointer,
  ) {}

  /** Aligned to 16, a whole number of 16-byte lanes, and not zeroed. */
  allocate(bytes: number): Pointer {
    const size = alignTo16(bytes);
    if (this.usedBytes + size > this.pageBytes || this.page === 0) this.addPage(size);
    const pointer = this.page + this.usedBytes;
    this.usedBytes += size;
    return pointer;
  }

  allocateZeroed(bytes: number): Pointer {
    const pointer = this.allocate(bytes);
    this.heap.kernels.clearBytes(pointer, bytes);
    return pointer;
  }

  allocateBitmap(rowCount: number): Pointer {
    return this.allocate(bitmapBytes(rowCount));
  }

  /** An owner for blocks that are freed one by one. It lives as long as an allocation does. */
  createArena(): Pointer {
    const arena = this.heap.createArena(this.owner);
    this.fullPages.push(arena);
    return arena;
  }

  /** Ends the life of everything allocated so far. */
  reset(): void {
    for (let page = this.fullPages.pop(); page !== undefined; page = this.fullPages.pop()) this.heap.free(page);
    this.usedBytes = 0;
  }

  /** Works as `reset` does, and gives the memory back too. */
  release(): void {
    this.reset();
    if (this.page !== 0) this.heap.free(this.page);
    this.page = this.pageBytes = 0;
  }

  /** Gives the scratch a new owner, after the old one has been freed with its pages. */
  moveTo(owner: Pointer): void {
    this.owner = owner;
    this.page = this.pageBytes = this.usedBytes = 0;
    if (this.fullPages.length > 0) this.fullPages.length = 0;
  }

  private addPage(size: number): void {
    // Guards surround a block, so the checked build fills a page with each allocation and never uses it again.
    const { isChecked } = this.heap;
    const pageBytes = isChecked ? size : Math.max(size, this.pageBytes * 2, FIRST_PAGE_BYTES);
    const page = this.heap.allocate(this.owner, pageBytes);
    if (this.page !== 0) this.fullPages.push(this.page);
    this.page = page;
    this.pageBytes = isChecked ? 0 : pageBytes;
    this.usedBytes = 0;
  }
}
