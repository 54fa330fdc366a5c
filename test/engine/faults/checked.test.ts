import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { open } from '../../../src/index.js';
import { createHeap } from '../../../src/wasm/create-heap.js';
import { Scratch } from '../../../src/wasm/scratch.js';
import { engineOf } from '../../support/database.js';
import { checkedKernels } from '../../support/kernels.js';

const checkedHeap = () => createHeap(checkedKernels(), 2 ** 20);

test('the shipped kernels hold none of the checks', () => {
  const shipped = readFileSync(new URL('../../../dist/kernels.wasm', import.meta.url));
  expect(createHeap(new WebAssembly.Module(shipped), 2 ** 20).isChecked).toBe(false);
  expect(shipped.includes(Buffer.from('a block', 'utf16le'))).toBe(false);
});

test.runIf(process.env.KERNELS === 'checked').each([
  ['an overrun', 'past its end', (heap, block) => heap.kernels.fillSequence(0, 17, block)],
  ['an underrun', 'before its start', (heap, block) => heap.set(block - 4, 0)],
  ['a second free', 'not in use', (heap, block) => heap.free(block)],
  ['a free of what is referenced', 'references', (heap, block) => heap.kernels.retain(block)],
])('the checked kernels catch %s', (_, message, misuse) => {
  const heap = checkedHeap();
  const [sound, block] = [heap.allocate(0, 64), heap.allocate(0, 64)];
  heap.kernels.fillSequence(0, 16, sound);
  heap.free(sound);
  misuse(heap, block);
  expect(() => heap.free(block)).toThrow(message);
  expect(() => heap.allocate(0, 1)).toThrow('can no longer be used');
});

test.runIf(process.env.KERNELS === 'checked')('they guard each vector of a scratch space, and poison its bytes', () => {
  const heap = checkedHeap();
  const scratch = new Scratch(heap, 0);
  const [freed] = [scratch.allocateZeroed(16), scratch.allocate(16)];
  scratch.reset();
  expect(heap.get(freed)).toBe(0xdddddddd);
  const [first] = [scratch.allocate(16), scratch.allocate(16)];
  expect(heap.get(first)).toBe(0xcdcdcdcd);
  heap.kernels.fillSequence(0, 5, first);
  heap.kernels.verifyHeap();
  expect(heap.kernels.isHeapDamaged()).toBe(1);
});

test.runIf(process.env.KERNELS === 'checked')("they serve the tests' databases, and are read at close", async () => {
  const db = await open({ threads: 1, memoryLimit: 2 ** 20 });
  const { heap } = engineOf(db);
  heap.kernels.fillSequence(0, 5, heap.allocate(0, 16));
  await expect(db.close()).rejects.toThrow('a guard was overwritten');
});
