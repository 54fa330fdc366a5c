import { RunMerger, type RunWindow, type SortedRun } from '../../src/storage/run-merger.js';
import { MAX_CHUNK_ROWS } from '../../src/wasm/chunk.js';
import type { Heap, Pointer } from '../../src/wasm/heap.js';
import { Scratch } from '../../src/wasm/scratch.js';
import { printHeading } from '../report.js';
import { checkSame, openHeap, printRaces, type Race, race, randomSource, storeKeys } from './harness.js';
import { END_OF_RUN, type KeyedRefs, MERGE_LOOPS, type MergeLoop } from './merge-loops.js';

const TARGET = 2;
const RUNS = 8;
/** The engine merges windows that it has just encoded, which are in the cache. From memory, both sides wait for that. */
const CASES = { 'in the cache': 2 ** 17, 'from memory': 2 ** 21 };
/** A pass merges this many rows, in one merge or several. */
const PASS_ROWS = 2 ** 21;

/** Deals rising keys to the runs at random, and lays the runs end to end. `starts` has one more entry, for the end. */
function makeRuns(rowCount: number): { input: KeyedRefs; starts: Int32Array } {
  const random = randomSource();
  const runs = Array.from({ length: RUNS }, (): number[] => []);
  for (let row = 0, key = 0; row < rowCount; row++, key += 1 + random(100)) runs[random(RUNS)].push(key);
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

function raceOver(rowCount: number, label: string): Promise<Race> {
  const heap = openHeap();
  const { input, starts } = makeRuns(rowCount);
  const storedKeys = storeKeys(heap, input.keys);
  const storedRefs = heap.allocate(0, input.refs.byteLength);
  heap.f64.set(input.refs, storedRefs >>> 3);
  const windows = Array.from(starts.subarray(0, RUNS), (start, run) => ({
    keys: storedKeys + start * 8,
    refs: storedRefs + start * 8,
    count: starts[run + 1] - start - 1,
  }));
  const keys = heap.allocate(0, rowCount * 8);
  const refs = heap.allocate(0, rowCount * 8);
  const output = { keys: new Int32Array(rowCount), refs: new Float64Array(rowCount) };

  const byKernel = (): void => mergeWindows(heap, windows, keys, refs);
  const byLoop = (loop: MergeLoop): void => loop(input, starts.slice(0, RUNS), output);
  byKernel();
  const mergedKeys = Float64Array.from(new BigInt64Array(heap.memory.buffer, keys, rowCount), Number);
  const mergedRefs = new Float64Array(heap.memory.buffer, refs, rowCount);
  for (const [name, loop] of Object.entries(MERGE_LOOPS)) {
    output.keys.fill(-1);
    output.refs.fill(-1);
    byLoop(loop);
    checkSame(`The keys of mergeRuns and the ${name}`, mergedKeys, output.keys);
    checkSame(`The refs of mergeRuns and the ${name}`, mergedRefs, output.refs);
  }
  const repeated = (merge: () => void): void => {
    for (let merged = 0; merged < PASS_ROWS; merged += rowCount) merge();
  };
  return race(
    `${rowCount} rows, ${label}`,
    () => repeated(byKernel),
    MERGE_LOOPS,
    (loop) => repeated(() => byLoop(loop)),
  );
}

export async function runMerge(): Promise<void> {
  printHeading(`rowkey merge: ${RUNS} runs, interleaved at random, of keys with row references, in nanoseconds a row`);
  const races: Race[] = [];
  for (const [label, rowCount] of Object.entries(CASES)) races.push(await raceOver(rowCount, label));
  printRaces(races, PASS_ROWS, TARGET);
}
