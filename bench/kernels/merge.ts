import { RunMerger, type RunWindow, type SortedRun } from '../../src/storage/run-merger.js';
import { MAX_CHUNK_ROWS } from '../../src/wasm/chunk.js';
import type { Heap, Pointer } from '../../src/wasm/heap.js';
import { Scratch } from '../../src/wasm/scratch.js';
import { printHeading } from '../report.js';
import { checkSame, openHeap, printRaces, race, randomSource, storeKeys } from './harness.js';
import { END_OF_RUN, type KeyedRefs, MERGE_LOOPS, type MergeLoop } from './merge-loops.js';

const TARGET = 2;
const RUNS = 8;
const ROWS = 2 ** 21;

/** Deals rising keys to the runs at random, and lays the runs end to end. `starts` has one more entry, for the end. */
function makeRuns(): { input: KeyedRefs; starts: Int32Array } {
  const random = randomSource();
  const runs = Array.from({ length: RUNS }, (): number[] => []);
  for (let row = 0, key = 0; row < ROWS; row++, key += 1 + random(100)) runs[random(RUNS)].push(key);
  const starts = new Int32Array(RUNS + 1);
  for (const [run, keys] of runs.entries()) starts[run + 1] = starts[run] + keys.push(END_OF_RUN);
  const keys = Int32Array.from(runs.flat());
  return { input: { keys, refs: Float64Array.from(keys.keys()) }, starts };
}

function inOneWindow(window: RunWindow): SortedRun {
  const run = {
    isDone: false,
    nextWindow(): RunWindow {
      run.isDone = true;
      return window;
    },
  };
  return run;
}

/** A chunk at a time, as an index build does. */
function mergeWindows(heap: Heap, windows: readonly RunWindow[], keys: Pointer, refs: Pointer): void {
  const scratch = new Scratch(heap, 0);
  const merger = new RunMerger(heap, scratch, windows.map(inOneWindow), false);
  for (let merged = 0; !merger.isDone; ) merged += merger.next(MAX_CHUNK_ROWS, keys + merged * 8, refs + merged * 8);
  scratch.release();
}

export async function runMerge(): Promise<void> {
  printHeading(`rowkey merge: ${ROWS} keys, each with a row reference, in nanoseconds a row`);
  const heap = openHeap();
  const { input, starts } = makeRuns();
  const storedKeys = storeKeys(heap, input.keys);
  const storedRefs = heap.allocate(0, input.refs.byteLength);
  heap.f64.set(input.refs, storedRefs >>> 3);
  const windows = Array.from(starts.subarray(0, RUNS), (start, run) => ({
    keys: storedKeys + start * 8,
    refs: storedRefs + start * 8,
    count: starts[run + 1] - start - 1,
  }));
  const keys = heap.allocate(0, ROWS * 8);
  const refs = heap.allocate(0, ROWS * 8);
  const output = { keys: new Int32Array(ROWS), refs: new Float64Array(ROWS) };

  const byKernel = (): void => mergeWindows(heap, windows, keys, refs);
  const byLoop = (loop: MergeLoop): void => loop(input, starts.slice(0, RUNS), output);
  byKernel();
  const mergedKeys = Float64Array.from(new BigInt64Array(heap.memory.buffer, keys, ROWS), Number);
  const mergedRefs = new Float64Array(heap.memory.buffer, refs, ROWS);
  for (const [name, loop] of Object.entries(MERGE_LOOPS)) {
    output.keys.fill(-1);
    output.refs.fill(-1);
    byLoop(loop);
    checkSame(`The keys of mergeRuns and the ${name}`, mergedKeys, output.keys);
    checkSame(`The refs of mergeRuns and the ${name}`, mergedRefs, output.refs);
  }
  printRaces([await race(`${RUNS} runs, interleaved at random`, byKernel, MERGE_LOOPS, byLoop)], ROWS, TARGET);
}
