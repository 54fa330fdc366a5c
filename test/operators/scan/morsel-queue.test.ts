import { expect, test } from 'vitest';
import { BLOCK_ROWS } from '../../../src/bindings/generated.js';
import { MorselQueue, NO_FILTERS } from '../../../src/operators/scan/morsel-queue.js';
import { engineOf, openForTest } from '../../support/database.js';

const MAX_ROWS = 32 * BLOCK_ROWS;
const LENGTHS = [900 * BLOCK_ROWS + 5, 3, 300 * BLOCK_ROWS + 77];

/** The morsels that drivers get by taking turns at one queue. */
async function takeAll(driverCount, isBackward) {
  const { heap } = engineOf(await openForTest());
  const address = heap.allocateZeroed(0, MorselQueue.byteLength);
  const views = Array.from({ length: driverCount }, () => new MorselQueue(heap, address));
  const whole = { ...NO_FILTERS, deletes: 0, refs: 0, start: 0, rowsBefore: 0 };
  const ranges = LENGTHS.map((end, rowset) => ({ ...whole, rowset, end }));
  views[0].fill(ranges, address, 0, 1);
  const morsels = [];
  for (;;) {
    const morsel = views[morsels.length % driverCount].take(MAX_ROWS, driverCount, isBackward);
    if (!morsel) break;
    morsels.push(morsel);
  }
  heap.free(address);
  return morsels;
}

const blocksOf = ({ start, end }) => Math.ceil((end - start) / BLOCK_ROWS);

test.each([
  [1, false],
  [2, false],
  [2, true],
  [5, true],
])('%i drivers get each row once, in order and from the starts of blocks (backward: %s)', async (count, isBackward) => {
  const morsels = await takeAll(count, isBackward);
  const ends = LENGTHS.map(() => 0);
  for (const { rowset, start, end } of isBackward ? morsels.reverse() : morsels) {
    expect([start, start % BLOCK_ROWS, ends[rowset + 1] ?? 0]).toEqual([ends[rowset], 0, 0]);
    ends[rowset] = end;
  }
  expect(ends).toEqual(LENGTHS);
});

test('morsels shrink to a block at the end of a shared queue, and only there', async () => {
  const sizes = (await takeAll(2, false)).map(blocksOf);
  expect(sizes.slice(0, 28)).toEqual(new Array(28).fill(32));
  expect(sizes.slice(-3)).toEqual([1, 1, 1]);
  expect(sizes.length).toBeLessThan(60);
});

test('a lone driver gets whole morsels', async () => {
  expect(await takeAll(1, false)).toHaveLength(29 + 1 + 10);
});
