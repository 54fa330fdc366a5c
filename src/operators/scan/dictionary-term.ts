import { SegmentFilterLayout, SegmentLayout, StringViewLayout } from '../../bindings/generated.js';
import { compilePredicate, type Predicate } from '../../evaluation/evaluate.js';
import { columnExpr, replaceColumns } from '../../expr/expr.js';
import type { QueryContext } from '../../pipeline/query-context.js';
import { MorselError } from '../../types/errors.js';
import { VARCHAR } from '../../types/sql-type.js';
import type { Steps } from '../../types/steps.js';
import { Chunk, MAX_CHUNK_ROWS } from '../../wasm/chunk.js';
import type { Heap, Pointer } from '../../wasm/heap.js';
import { Scratch } from '../../wasm/scratch.js';
import { FlatVector } from '../../wasm/vector.js';
import { wordLayout } from '../../wasm/word-layout.js';
import type { PushedTerm, TableAccess } from './table-access.js';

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

function codeCountOf(heap: Heap, filter: Pointer): number {
  return heap.get(heap.get(filter + SegmentFilterLayout.segment) + SegmentLayout.entryCount) + 1;
}

/** Gives how many entries it tested: a chunk's worth, or the rest. */
function testEntries(filter: Pointer, predicate: Predicate, first: number, scratch: Scratch): number {
  const { heap } = scratch;
  const segment = heap.get(filter + SegmentFilterLayout.segment);
  const rest = codeCountOf(heap, filter) - first;
  const count = Math.min(MAX_CHUNK_ROWS, rest);
  const passing = predicate(new Chunk([readEntries(segment, first, count, count === rest, scratch)], count), scratch);
  heap.kernels.acceptCodes(filter, first, passing?.indices ?? 0, passing?.count ?? count);
  return count;
}

/** The term's conjuncts, over a chunk whose one column holds entries. */
export function compileForEntries(
  { conjuncts, columns }: TableAccess,
  term: PushedTerm,
  query: QueryContext,
): Predicate {
  const onEntries = term.conjuncts.map((index) => replaceColumns(conjuncts[index], (_, type) => columnExpr(0, type)));
  const predicate = compilePredicate(onEntries, query);
  return (chunk, scratch) => {
    const { data, validity } = chunk.columns[0].flat();
    return predicate(new Chunk([new FlatVector(columns[term.position].type, data, validity)], chunk.rowCount), scratch);
  };
}

/**
 * Evaluates the predicate once for each entry of the filter's dictionary, and makes the filter test codes.
 * If an entry raises an error the term is left to the rows, since those with that entry may never reach it.
 */
export function* rewriteOnDictionary(
  filter: Pointer,
  predicate: Predicate,
  { heap, arena }: QueryContext,
): Steps<DictionaryOutcome> {
  const codeCount = codeCountOf(heap, filter);
  const scratch = new Scratch(heap, arena);
  try {
    for (let first = 0; first < codeCount; first += testEntries(filter, predicate, first, scratch)) {
      if (first > 0) yield;
      scratch.reset();
    }
  } catch (error) {
    if (error instanceof MorselError && error.code === 'CONVERSION') return 'failed';
    throw error;
  }
  scratch.release();
  return heap.kernels.chooseCodeFilter(filter, codeCount) ? 'rewritten' : 'noRowPasses';
}

/** A rewrite that is left to the scan's drivers, to share. `taken` and `tested` count entries. */
const SharedRewrite = wordLayout('next', 'filter', 'term', 'taken', 'tested');

/** Adds to the front of a list. No entry may raise an error. */
export function shareRewrite(list: Pointer, filter: Pointer, term: number, { heap, arena }: QueryContext): Pointer {
  const rewrite = heap.allocateZeroed(arena, SharedRewrite.byteLength);
  heap.set(rewrite + SharedRewrite.next, list);
  heap.set(rewrite + SharedRewrite.filter, filter);
  heap.set(rewrite + SharedRewrite.term, term);
  return rewrite;
}

/**
 * Takes one step of the list's first rewrite, and gives what is left of the list. A driver tests the entries that it
 * takes within that step, so another that finds none left has to ask again only for that long.
 */
export function helpRewrite(list: Pointer, predicateOf: (term: number) => Predicate, scratch: Scratch): Pointer {
  const { heap } = scratch;
  const filter = heap.get(list + SharedRewrite.filter);
  const codeCount = codeCountOf(heap, filter);
  if (heap.atomicGet(list + SharedRewrite.tested) === codeCount) return heap.get(list + SharedRewrite.next);
  if (heap.atomicGet(list + SharedRewrite.taken) >= codeCount) return list;
  const first = heap.atomicAdd(list + SharedRewrite.taken, MAX_CHUNK_ROWS);
  const predicate = predicateOf(heap.get(list + SharedRewrite.term));
  if (first < codeCount) heap.atomicAdd(list + SharedRewrite.tested, testEntries(filter, predicate, first, scratch));
  return list;
}
