import { IndexRunLayout, PROBE_WORK_BYTES } from '../../src/bindings/generated.js';
import { addBuckets } from '../../src/storage/buckets.js';
import { RANGE_BYTES } from '../../src/storage/probe-batch.js';
import { bitmapBytes } from '../../src/wasm/scratch.js';
import { printHeading } from '../report.js';
import { checkSame, openHeap, printRaces, race, randomSource, storeKeys, wordsAt } from './harness.js';

const TARGET = 2;
const KEYS = 4_000_000;
/** Four rows for each key, as in the index-join workload. */
const DISTINCT_KEYS = KEYS / 4;
const BATCH = 1024;
/** No batch comes twice in a pass, and together they touch the whole index, so none finds its keys left in the cache. */
const PROBES = 512 * BATCH;

/** Writes the start and end of each probe's matches. The loops get 4-byte keys, half the size of the kernel's. */
type Loop = (keys: Int32Array, probes: Int32Array, ranges: Int32Array) => void;

function writeRange(keys: Int32Array, key: number, start: number, ranges: Int32Array, probe: number): void {
  let end = start;
  while (end < keys.length && keys[end] === key) end++;
  ranges[2 * probe] = start;
  ranges[2 * probe + 1] = end;
}

const LOOPS: Record<string, Loop> = {
  branchy(keys, probes, ranges) {
    for (let probe = 0; probe < probes.length; probe++) {
      const key = probes[probe];
      let start = 0;
      for (let end = keys.length; start < end; ) {
        const middle = (start + end) >>> 1;
        if (keys[middle] < key) start = middle + 1;
        else end = middle;
      }
      writeRange(keys, key, start, ranges, probe);
    }
  },
  'branch-free'(keys, probes, ranges) {
    for (let probe = 0; probe < probes.length; probe++) {
      const key = probes[probe];
      let start = 0;
      for (let outcomes = keys.length + 1; outcomes > 1; outcomes -= outcomes >> 1) {
        const half = outcomes >> 1;
        start += half & ((keys[start + half - 1] - key) >> 31);
      }
      writeRange(keys, key, start, ranges, probe);
    }
  },
};

function forEachBatch(visit: (first: number) => void): void {
  for (let first = 0; first < PROBES; first += BATCH) visit(first);
}

export async function runProbe(): Promise<void> {
  printHeading(`batch probe: against binary search in ${KEYS} keys, in nanoseconds a probe`);
  const heap = openHeap();
  const random = randomSource();
  const keys = new Int32Array(KEYS).map(() => random(DISTINCT_KEYS)).sort();
  // Within the keys' range, since the kernel does not search for a probe outside it.
  const probes = new Int32Array(PROBES).map(() => keys[0] + random(keys[KEYS - 1] - keys[0]));

  const index = heap.allocateZeroed(0, IndexRunLayout.byteLength);
  heap.set(index + IndexRunLayout.count, KEYS);
  heap.set(index + IndexRunLayout.keys, storeKeys(heap, keys));
  Array.from(addBuckets(heap, index));
  const lows = storeKeys(heap, probes);
  const highs = storeKeys(
    heap,
    probes.map((key) => key + 1),
  );
  const candidates = heap.allocate(0, bitmapBytes(BATCH));
  heap.u8.fill(0xff, candidates, candidates + bitmapBytes(BATCH));
  const ranges = heap.allocate(0, BATCH * RANGE_BYTES);
  const work = heap.allocate(0, BATCH * PROBE_WORK_BYTES);
  const plainRanges = new Int32Array(2 * BATCH);

  const byKernel = (first: number): number =>
    heap.kernels.probeIndex(index, lows + first * 8, highs + first * 8, candidates, BATCH, ranges, work, 0);
  const byLoop = (loop: Loop, first: number): void => loop(keys, probes.subarray(first, first + BATCH), plainRanges);
  for (const [name, loop] of Object.entries(LOOPS)) {
    forEachBatch((first) => {
      byKernel(first);
      byLoop(loop, first);
      checkSame(`probeIndex and the ${name} search`, wordsAt(heap, ranges, 2 * BATCH), plainRanges);
    });
  }
  const label = `batches of ${BATCH} random probes`;
  const result = await race(
    label,
    () => forEachBatch(byKernel),
    LOOPS,
    (loop) => forEachBatch((first) => byLoop(loop, first)),
  );
  printRaces([result], PROBES, TARGET);
}
