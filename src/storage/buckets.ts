import { IndexRunLayout } from '../bindings/generated.js';
import type { Steps } from '../types/steps.js';
import type { Heap, Pointer } from '../wasm/heap.js';
import { RUN_ROWS } from './sort-keys.js';

/**
 * Where keys are spread evenly, a bucket has from this many to twice as many. They fill a cache line or two, and the
 * buckets cost half a byte for each key.
 */
const KEYS_PER_BUCKET = 8;
/** A shorter run is searched as quickly without. */
const MIN_BUCKETS = 4;

/** Adds the buckets, by which a search in a run of packed keys starts near the place that it will find. */
export function* addBuckets(heap: Heap, index: Pointer): Steps {
  const keyCount = heap.get(index + IndexRunLayout.count);
  const maxCount = Math.floor(keyCount / KEYS_PER_BUCKET);
  if (maxCount < MIN_BUCKETS || heap.get(index + IndexRunLayout.isWide)) return;
  heap.set(index + IndexRunLayout.buckets, heap.allocate(index, (heap.kernels.chooseBuckets(index, maxCount) + 1) * 4));
  for (let first = 0; first < keyCount; first += RUN_ROWS, yield)
    heap.kernels.fillBuckets(index, first, Math.min(RUN_ROWS, keyCount - first));
}
