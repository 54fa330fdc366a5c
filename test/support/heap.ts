import { createHeap } from '../../src/wasm/create-heap.js';
import { Scratch } from '../../src/wasm/scratch.js';
import { testedKernels } from './kernels.js';

const module = testedKernels();

export function testHeap(limit = 2 ** 29) {
  return createHeap(module, limit);
}

export function testScratch(heap = testHeap()) {
  return new Scratch(heap, 0);
}
