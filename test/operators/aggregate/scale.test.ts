import { expect, test } from 'vitest';
import { INTEGER, VARCHAR } from '../../../src/types/sql-type.js';
import { Chunk } from '../../../src/wasm/chunk.js';
import { vectorOf } from '../../../src/wasm/values.js';
import { FlatVector } from '../../../src/wasm/vector.js';
import { testHeap } from '../../support/heap.js';
import { drain, groupingOf, runOperators, sharedHeap } from './harness.js';

const GROUPS = 512 * 2048;

/** Gives every sink the numbers below GROUPS, and returns the steps that they asked for between chunks. */
function pushNumbers(sinks, scratch) {
  const data = scratch.allocate(2048 * 4);
  let steps = 0;
  for (let first = 0; first < GROUPS; first += 2048) {
    scratch.heap.kernels.fillSequence(first, 2048, data);
    for (const sink of sinks) {
      sink.pushChunk(new Chunk([new FlatVector(INTEGER, data, 0)], 2048));
      steps += drain(sink);
    }
  }
  return steps;
}

test('a million groups grow and combine in steps', () => {
  const { i32, i64 } = sharedHeap;
  const seen = new Uint8Array(GROUPS);
  let growSteps = 0;
  const { sinks, sources, combineSteps, bytesAfterClose } = runOperators(
    groupingOf(
      [INTEGER],
      [0],
      [
        ['sum', 0],
        ['count', 0, true],
      ],
    ),
    { dop: 2 },
    (sinks, scratch) => {
      growSteps = pushNumbers(sinks, scratch);
    },
    ({ columns: [keys, sums, counts], rowCount }) => {
      for (let row = 0; row < rowCount; row++) {
        const key = i32[keys.flat().data / 4 + row];
        seen[key] += i64[sums.data / 8 + row] === BigInt(2 * key) && i64[counts.data / 8 + row] === 1n ? 1 : 2;
      }
    },
  );
  expect(seen.findIndex((times) => times !== 1)).toBe(-1);
  // Each sink turns to the partitions at four morsels of distinct pairs.
  for (const { counters } of sinks)
    expect(counters).toMatchObject({ groups: 2 ** 18, rowsPartitioned: GROUPS - 2 ** 18 });
  expect(sources[0].counters.groups + sources[1].counters.groups).toBe(GROUPS);
  expect(growSteps).toBeGreaterThan(100);
  expect(combineSteps).toBeGreaterThanOrEqual(GROUPS / 2048);
  // The checked kernels put two guards of 32 bytes around the block that is left.
  expect(bytesAfterClose).toBeLessThan(process.env.KERNELS === 'checked' ? 100 + 64 : 100);
}, 30_000);

test('one driver leaves nothing to combine', () => {
  expect(runOperators(groupingOf([INTEGER], [0], []), {}, pushNumbers, () => {}).combineSteps).toBe(0);
});

test('running out of memory is an error that leaks nothing', () => {
  const run = () => runOperators(groupingOf([INTEGER], [0], []), { heap: testHeap(2 ** 22) }, pushNumbers, () => {});
  expect(run).toThrow(expect.objectContaining({ code: 'OUT_OF_MEMORY' }));
});

test('memory follows the groups, not the rows, when each row is a new maximum', () => {
  const used = [];
  function feed([sink], scratch) {
    for (let turn = 0; turn < 200; turn++) {
      scratch.reset();
      const values = Array.from({ length: 50 }, (_, row) => `a string too long for a view ${1000 + turn} ${row}`);
      sink.pushChunk(
        new Chunk([vectorOf(scratch, INTEGER, [...values.keys()]), vectorOf(scratch, VARCHAR, values)], 50),
      );
      drain(sink);
      used.push(scratch.heap.kernels.usedBytes());
    }
  }
  runOperators(groupingOf([INTEGER, VARCHAR], [0], [['max', 1]]), { chunkRows: 50 }, feed, () => {});
  expect(used.at(-1)).toBe(used[5]);
});
