import { MorselError } from '../types/errors.js';
import { Heap, PAGE_BYTES } from './heap.js';

/** One page short of 4 GiB, so that the end of a block is still a 32-bit address. */
export const MAX_MEMORY_BYTES = 2 ** 32 - PAGE_BYTES;
/** Room for the kernels' static data and a small query. */
export const MIN_MEMORY_BYTES = 2 ** 20;

/** Hosts allow few memories and collect shared ones late, so those of closed databases are used again. */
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

/** Without a limit, takes as much address space as the host gives. */
export function createHeap(module: WebAssembly.Module, limit?: number): Heap {
  for (let bytes = Math.min(limit ?? Infinity, MAX_MEMORY_BYTES); ; bytes = Math.floor(bytes / 2)) {
    const pages = Math.ceil(bytes / PAGE_BYTES);
    let memory: WebAssembly.Memory;
    try {
      memory = sharesMemory(module)
        ? obtainSharedMemory(pages)
        : new WebAssembly.Memory({ initial: Math.min(pages, MIN_MEMORY_BYTES / PAGE_BYTES), maximum: pages });
    } catch (cause) {
      if (limit === undefined && bytes >= 2 * MIN_MEMORY_BYTES) continue;
      throw new MorselError('OUT_OF_MEMORY', `The host refused a memory of ${bytes} bytes`, { cause });
    }
    const heap = new Heap(module, memory, bytes);
    heap.kernels.initializeHeap(Math.min(bytes, heap.u8.length), bytes);
    return heap;
  }
}

/** No thread may use the heap after this. */
export function retireHeap(heap: Heap): void {
  heap.isRetired = true;
  if (!(heap.memory.buffer instanceof ArrayBuffer)) retiredMemories.add(new WeakRef(heap.memory));
}
