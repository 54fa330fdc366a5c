import { readFileSync } from 'node:fs';
import { createHeap } from '../../src/wasm/create-heap.js';
import { Scratch } from '../../src/wasm/scratch.js';

const module = new WebAssembly.Module(readFileSync(new URL('../../dist/kernels.wasm', import.meta.url)));

export function testHeap(limit = 2 ** 29) {
  return createHeap(module, limit);
}

export function testScratch(heap = testHeap()) {
  return new Scratch(heap, 0);
}
