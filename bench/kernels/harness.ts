import { readFileSync } from 'node:fs';
import { createHeap } from '../../src/wasm/create-heap.js';
import type { Heap, Pointer } from '../../src/wasm/heap.js';
import { formatTarget, formatTime, printTable } from '../report.js';
import { bestTime } from '../timing.js';
import { ROOT } from '../workload.js';

export function openHeap(): Heap {
  return createHeap(new WebAssembly.Module(readFileSync(new URL('dist/kernels.wasm', ROOT))), 2 ** 29);
}

/** Whole numbers from 0 up to `limit`, the same in every run (xorshift). */
export function randomSource(): (limit: number) => number {
  let state = 0x2545f491;
  return (limit) => {
    state ^= state << 13;
    state ^= state >>> 17;
    state ^= state << 5;
    return Math.floor(((state >>> 0) / 2 ** 32) * limit);
  };
}

/** Copies keys that are not negative into the heap, as packed rowkeys. */
export function storeKeys(heap: Heap, keys: Int32Array): Pointer {
  const pointer = heap.allocateZeroed(0, keys.length * 8);
  for (let index = 0; index < keys.length; index++) heap.set(pointer + index * 8, keys[index]);
  return pointer;
}

export function wordsAt(heap: Heap, pointer: Pointer, count: number): Int32Array {
  return heap.i32.subarray(pointer >>> 2, (pointer >>> 2) + count);
}

export function checkSame(what: string, actual: ArrayLike<number>, expected: ArrayLike<number>): void {
  for (let index = 0; index < Math.max(actual.length, expected.length); index++) {
    if (actual[index] === expected[index]) continue;
    throw new Error(`${what} disagree at ${index}: ${actual[index]} and ${expected[index]}`);
  }
}

export interface Race {
  readonly label: string;
  readonly kernel: number;
  /** The time of each plain loop, by its name. */
  readonly loops: ReadonlyMap<string, number>;
}

/** A pass is shorter than a slow spell of the machine, so the kernel and the loops take several turns each. */
const ROUNDS = 3;

export async function race<Loop>(
  label: string,
  runKernel: () => void,
  loops: Record<string, Loop>,
  runLoop: (loop: Loop) => void,
): Promise<Race> {
  const times = new Map<string, number>();
  let kernel = Infinity;
  for (let round = 0; round < ROUNDS; round++) {
    for (const [name, loop] of Object.entries(loops))
      times.set(name, Math.min(times.get(name) ?? Infinity, await bestTime(() => runLoop(loop))));
    kernel = Math.min(kernel, await bestTime(runKernel));
  }
  return { label, kernel, loops: times };
}

/** Against the quickest loop. */
export function speedup({ kernel, loops }: Race): number {
  return Math.min(...loops.values()) / kernel;
}

/** In nanoseconds for each of a pass's `items`. */
export function printRaces(races: readonly Race[], items: number, target: number): void {
  printTable(
    ['case', 'kernel', ...races[0].loops.keys(), 'vs the best loop'],
    races.map((result) => [
      result.label,
      ...[result.kernel, ...result.loops.values()].map((time) => formatTime((time * 1e6) / items)),
      formatTarget(speedup(result), target),
    ]),
  );
}
