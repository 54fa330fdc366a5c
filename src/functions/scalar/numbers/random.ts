import type { Invocation } from '../../../expr/invocation.js';
import { DOUBLE } from '../../../types/sql-type.js';
import type { Heap } from '../../../wasm/heap.js';
import { doc } from '../../entry.js';
import { type ScalarFunction, scalar } from '../scalar-function.js';

/** Where `setseed` has run: the seed of the next chunk, for each database on this thread. */
export const seeds: WeakMap<Heap, number> = new WeakMap();

function runRandom({ kernels, count, out, scratch }: Invocation): void {
  const { heap } = scratch;
  const seed = seeds.get(heap);
  kernels.fillRandom(seed ?? Math.random(), count, out);
  if (seed !== undefined) seeds.set(heap, heap.f64[(out >>> 3) + count - 1]);
}

export const RANDOM: ScalarFunction = scalar(
  'random',
  doc('From 0 up to 1, and new for each row. It is not fit for secrets.', 'random() < 1'),
  [{ parameters: [], result: DOUBLE, run: runRandom }],
  { isVolatile: true },
);
