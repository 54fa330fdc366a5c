import type { Predicate } from '../../expr/evaluate.js';
import type { QueryContext } from '../../pipeline/query-context.js';
import { MorselError } from '../../types/errors.js';
import { VARCHAR } from '../../types/sql-type.js';
import type { Steps } from '../../types/steps.js';
import { Chunk, MAX_CHUNK_ROWS } from '../../wasm/chunk.js';
import { SegmentFilterLayout, SegmentLayout, StringViewLayout } from '../../wasm/generated.js';
import type { Pointer } from '../../wasm/heap.js';
import { Scratch } from '../../wasm/scratch.js';
import { FlatVector } from '../../wasm/vector.js';

export type DictionaryOutcome = 'rewritten' | 'noRowPasses' | 'failed';

/** The entries from `first` on. The last code of all stands for NULL. */
function readEntries(segment: Pointer, first: number, count: number, isLast: boolean, scratch: Scratch): FlatVector {
  const { kernels } = scratch.heap;
  const views = scratch.allocate(count * StringViewLayout.byteLength);
  kernels.readDictionary(segment, first, count, views);
  if (!isLast) return new FlatVector(VARCHAR, views, 0);
  const validity = scratch.allocateBitmap(count);
  kernels.copyBits(0, 0, count, validity, 0);
  kernels.putBit(validity, count - 1, 0);
  return new FlatVector(VARCHAR, views, validity);
}

/**
 * Evaluates a predicate on column 0 once for each entry of the filter's dictionary, and makes the filter test codes.
 * If an entry raises an error the term is left to the rows, since those with that entry may never reach it.
 */
export function* rewriteOnDictionary(
  filter: Pointer,
  predicate: Predicate,
  query: QueryContext,
): Steps<DictionaryOutcome> {
  const { heap, arena } = query;
  const segment = heap.get(filter + SegmentFilterLayout.segment);
  const codeCount = heap.get(segment + SegmentLayout.entryCount) + 1;
  const scratch = new Scratch(heap, arena);
  heap.set(filter + SegmentFilterLayout.accepted, heap.allocateZeroed(arena, codeCount));
  try {
    for (let first = 0; first < codeCount; first += MAX_CHUNK_ROWS) {
      if (first > 0) yield;
      scratch.reset();
      const count = Math.min(MAX_CHUNK_ROWS, codeCount - first);
      const entries = readEntries(segment, first, count, first + count === codeCount, scratch);
      const passing = predicate(new Chunk([entries], count), scratch);
      heap.kernels.acceptCodes(filter, first, passing?.indices ?? 0, passing?.count ?? count);
    }
  } catch (error) {
    if (error instanceof MorselError && error.code === 'CONVERSION') return 'failed';
    throw error;
  }
  scratch.release();
  return heap.kernels.chooseCodeFilter(filter, codeCount) ? 'rewritten' : 'noRowPasses';
}
