import type { Steps } from '../../types/steps.js';
import type { Heap, Pointer } from '../../wasm/heap.js';

const BYTES_CLEARED_IN_A_STEP = 2 ** 20;

/** Gives a block of zeros, which may be too large to clear in one step. */
export function* allocateInSteps(heap: Heap, owner: Pointer, bytes: number): Steps<Pointer> {
  const block = heap.allocate(owner, bytes);
  for (let done = 0; done < bytes; done += BYTES_CLEARED_IN_A_STEP, yield) {
    heap.kernels.clearBytes(block + done, Math.min(BYTES_CLEARED_IN_A_STEP, bytes - done));
  }
  return block;
}
