import fc from 'fast-check';
import { expect, test } from 'vitest';
import { testHeap } from '../support/heap.js';
import { checkProperty } from '../support/property.js';

const step = fc.record({
  action: fc.constantFrom('allocate', 'allocate', 'free'),
  bytes: fc.oneof(fc.nat(100), fc.nat(20_000)),
  pick: fc.nat(),
  owned: fc.boolean(),
});

test('blocks never overlap, go with their owners, and join up again', () => {
  const heap = testHeap(2 ** 22);
  checkProperty(
    fc.property(fc.array(step, { maxLength: 150, size: 'max' }), (steps) => {
      let live = [];
      const isUnder = (block, root) => block === root || (block.owner && isUnder(block.owner, root));
      const free = (root) => {
        for (const { pointer, bytes, mark } of live) {
          expect(heap.u8.subarray(pointer, pointer + bytes).every((byte) => byte === mark)).toBe(true);
        }
        heap.free(root.pointer);
        live = live.filter((block) => !isUnder(block, root));
      };
      for (const [mark, { action, bytes, pick, owned }] of steps.entries()) {
        const other = live[pick % live.length];
        if (action === 'free' && other) {
          free(other);
          continue;
        }
        const owner = owned ? other : undefined;
        const pointer = heap.allocate(owner?.pointer ?? 0, bytes);
        expect(pointer % 16).toBe(0);
        heap.u8.fill(mark, pointer, pointer + bytes);
        live.push({ pointer, bytes, mark, owner });
      }
      while (live.length > 0) free(live[0]);
      expect(heap.kernels.usedBytes()).toBe(0);
      heap.free(heap.allocate(0, 2 ** 22 - 2 ** 17));
    }),
    40,
  );
});

test('a block given to another owner outlives the first', () => {
  const heap = testHeap(2 ** 20);
  const arena = heap.createArena(0);
  const kept = heap.allocate(arena, 1000);
  heap.kernels.reparent(kept, 0);
  heap.free(arena);
  expect(heap.kernels.usedBytes()).toBeGreaterThanOrEqual(1000);
  heap.free(kept);
  expect(heap.kernels.usedBytes()).toBe(0);
});

test('a request past the limit fails and names the limit', () => {
  const heap = testHeap(2 ** 20);
  heap.allocate(0, 600_000);
  for (const bytes of [600_000, 2 ** 32 + 16]) {
    expect(() => heap.allocate(0, bytes)).toThrow(
      expect.objectContaining({ code: 'OUT_OF_MEMORY', message: expect.stringContaining('1048576') }),
    );
  }
});

test('addresses above 2 GiB are positive', () => {
  const heap = testHeap(2 ** 32);
  heap.allocate(0, 3 * 2 ** 30);
  const pointer = heap.allocate(0, 16);
  expect(pointer).toBeGreaterThan(3 * 2 ** 30);
  heap.kernels.fillSequence(7, 2, pointer);
  expect([heap.get(pointer), heap.get(pointer + 4)]).toEqual([7, 8]);
});

test('free memory serves a large block although it lies in small pieces', () => {
  const heap = testHeap(2 ** 22);
  const blocks = Array.from({ length: 60 }, () => heap.allocate(0, 2 ** 16));
  for (const [index, block] of blocks.entries()) if (index % 2 === 0) heap.free(block);
  heap.allocate(0, 2 ** 21);
  expect(() => heap.allocate(0, 2 ** 18)).toThrow(expect.objectContaining({ code: 'OUT_OF_MEMORY' }));
});
