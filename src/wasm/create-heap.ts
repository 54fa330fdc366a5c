import { MorselError } from '../types/errors.js';
import { Heap, PAGE_BYTES } from './heap.js';

/** One page short of 4 GiB, so that the end of a block is still a 32-bit address. */
export const MAX_MEMORY_BYTES = 2 ** 32 - PAGE_BYTES;
/** Room for the kernels' static data and a small query. */
export const MIN_MEMORY_BYTES = 2 ** 20;

/** Blocks never move, so the free memory can be in pieces that are all too small. Spare addresses make up for that. */
const ADDRESSES_PER_BYTE = 4;

/** Hosts allow few memories and collect shared ones late, so the memories of closed databases are used again. */
const retiredMemories = new Set<WeakRef<WebAssembly.Memory>>();

/** The build marks the kernels that are for hosts without shared memory. */
export function sharesMemory(module: WebAssembly.Module): boolean {
  return WebAssembly.Module.customSections(module, 'unshared').length === 0;
}

/** Created at its full size, since growing breaks other threads' bulk operations. Untouched pages cost nothing. */
function obtainSharedMemory(pages: number): WebAssembly.Memory {
  for (const retired of retiredMemories) {
    const memory = retired.deref();
    if (memory && memory.buffer.byteLength !== pages * PAGE_BYTES) continue;
    retiredMemories.delete(retired);
    if (memory) return memory;
  }
  return new WebAssembly.Memory({ initial: pages, maximum: pages, shared: true });
}

/** Without a limit, takes as much address space as the host gives. With one, it does without spare addresses if it must. */
export function createHeap(module: WebAssembly.Module, limit?: number): Heap {
  const least = Math.min(limit ?? MIN_MEMORY_BYTES, MAX_MEMORY_BYTES);
  const most = Math.min((limit ?? Infinity) * ADDRESSES_PER_BYTE, MAX_MEMORY_BYTES);
  for (let bytes = most; ; bytes = Math.max(least, Math.floor(bytes / 2))) {
    const pages = Math.ceil(bytes / PAGE_BYTES);
    let memory: WebAssembly.Memory;
    try {
      memory = sharesMemory(module)
        ? obtainSharedMemory(pages)
        : new WebAssembly.Memory({ initial: Math.min(pages, MIN_MEMORY_BYTES / PAGE_BYTES), maximum: pages });
    } catch (cause) {
      if (bytes > least) continue;
      throw new MorselError('OUT_OF_MEMORY', `The host refused a memory of ${bytes} bytes`, { cause });
    }
    const heap = new Heap(module, memory, Math.min(bytes, limit ?? Infinity));
    heap.kernels.initializeHeap(heap.u8.length, heap.limit);
    return heap;
  }
}

/** No thread may use the heap after this. */
export function retireHeap(heap: Heap): void {
  heap.isRetired = true;
  if (!(heap.memory.buffer instanceof ArrayBuffer)) retiredMemories.add(new WeakRef(heap.memory));
}
